"""The linking methods, by the names that users choose them with."""

from linkage_core.errors import InputError, gettext_noop
from linkage_core.methods.method import Method
from linkage_core.task import Task


def method_for(task: Task) -> Method:
    raise InputError(gettext_noop("There is no method called “%(name)s”."), name=task.settings.method)
