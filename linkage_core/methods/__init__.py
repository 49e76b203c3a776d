"""The linking methods, by the names that users choose them with."""

from pkgutil import resolve_name

from linkage_core.errors import InputError, gettext_noop
from linkage_core.methods.method import Method
from linkage_core.task import Task

# Named and not imported, so that a run loads the libraries of its own method alone.
METHODS = {
    "auto": "within:WithinLanguage",
    "crf-svm": "crf_svm:CrfSvm",
    "embedding": "embedding:Embedding",
    "translation": "translation:Translation",
    "encoder": "encoder:Encoder",
}


def method_for(task: Task) -> Method:
    name = task.settings.method
    if name not in METHODS:
        raise InputError(gettext_noop("There is no method called “%(name)s”."), name=name)
    path = "across:AcrossLanguages" if name == "auto" and task.crosses_languages else METHODS[name]
    return resolve_name(f"{__name__}.{path}")(task)
