"""What linkserver writes to read again carries a `format`. A release reads its own and every earlier one."""

from typing import Any

from linkage_core.errors import InputError, gettext_noop


def refuse_later(found: Any, known: int) -> None:
    if found > known:
        raise InputError(gettext_noop("This file is from a later version of linkserver. Upgrade to read it."))
