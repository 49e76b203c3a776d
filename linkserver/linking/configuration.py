"""What staff may choose for a linkage, checked in one place for the pages and the API."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from django.utils.translation import gettext_lazy as _

from linkage_core.embeddings import encoder
from linkage_core.errors import InputError, gettext_noop
from linkage_core.task import Settings
from linkserver.linking.models import Linkage

METHOD_TITLES = {
    "auto": _("Automatic (recommended)"),
    "crf-svm": _("CRF and SVM, as published"),
    "embedding": _("Word vectors, as published"),
    "translation": _("Translation"),
    "encoder": _("Sentence encoder"),
}
MAX_TOP = 100
_DEFAULTS = {field.name: field.default for field in fields(Settings) if field.name != "crf"}


def choices_of(linkage: Linkage) -> dict[str, Any]:
    """Every choice, by the names that `configure` takes."""
    return _DEFAULTS | linkage.settings | {"model": linkage.model, "mapping": linkage.mapping}


def aligns_across(linkage: Linkage) -> bool:
    return linkage.left.language != linkage.other.language and linkage.settings.get("method") != "crf-svm"


def configure(linkage: Linkage, changes: Mapping[str, Any]) -> None:
    """Set some choices on a linkage, without saving it. An empty text restores a default."""
    chosen = choices_of(linkage) | dict(changes)
    linkage.model, linkage.mapping = chosen.pop("model"), chosen.pop("mapping")
    linkage.settings = {name: value for name, value in chosen.items() if value not in ("", _DEFAULTS[name])}
    settings = Settings(**linkage.settings)
    if settings.encoder or settings.method == "encoder":
        encoder.require_installed()
    left, other = linkage.left, linkage.other
    if left.imported_at is None or other.imported_at is None:
        return  # the run will say what does not fit
    if settings.translation_column and settings.translation_column not in (*left.columns, *other.columns):
        raise InputError(gettext_noop("Neither side has a column called “%(name)s”."), name=settings.translation_column)
    if linkage.model and linkage.model.crosses_languages != aligns_across(linkage):
        raise InputError(
            gettext_noop("The alignment model “%(name)s” is for other languages than these records are compared in."),
            name=linkage.model.name,
        )
