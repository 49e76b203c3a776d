"""The page on which staff correct an alignment, by choosing pieces of the two records."""

import json
import re
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from linkage_core.alignment.annotated import Annotated, Record
from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import acting_user, require
from linkserver.training.models import TrainedModel
from linkserver.training.services import save_alignments, train_model
from linkserver.web.errors import translated
from linkserver.web.pages import page

# Japanese has no spaces, so each of its characters is chosen by itself, with any marks that combine with it.
_JAPANESE = r"\u3005-\u3007\u303b\u3041-\u30fa\u30fc-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
_COMBINING = r"\u0300-\u036f\u3099\u309a\ufe00-\ufe0f\U000e0100-\U000e01ef"
_UNIT = re.compile(rf"[{_JAPANESE}][{_COMBINING}]*|\d+|(?:[^\W\d_{_JAPANESE}][{_COMBINING}]*)+")


def editor_page(
    request: HttpRequest, annotated: Annotated, onward: str, current: TrainedModel | None = None, **context: Any
) -> HttpResponse:
    """`current` is the model that a new one would replace."""
    user, error = acting_user(request), ""
    if request.method == "POST":
        require(user, "training.add_annotatedalignment")
        try:
            annotated = _edited(annotated, request.POST.get("alignment", ""))
            save_alignments(user, [annotated])
            if "train" in request.POST:
                comparable = current if current and current.crosses_languages == annotated.crosses_languages else None
                return redirect(train_model(user, "", annotated.crosses_languages, comparable))
        except InputError as problem:
            error = translated(problem)
        else:
            messages.success(request, _("The alignment is saved. The next model that you train will learn from it."))
            return redirect(onward)
    return page(
        request,
        "training/alignment.html",
        _("Which words say the same?"),
        records=[{"language": record.language, "cells": _cells(record)} for record in annotated[:2]],
        alignment=annotated.to_json(),
        error=error,
        onward=onward,
        **context,
    )


def units(text: str) -> list[tuple[str, int | None, int | None]]:
    """All of the text in pieces: those that can be chosen with their start and end, and what lies between."""
    pieces: list[tuple[str, int | None, int | None]] = []
    at = 0
    for unit in _UNIT.finditer(text):
        pieces += [(text[at : unit.start()], None, None), (unit[0], *unit.span())]
        at = unit.end()
    return [piece for piece in [*pieces, (text[at:], None, None)] if piece[0]]


def _cells(record: Record) -> list[dict[str, Any]]:
    return [{"column": name, "role": record.roles[name], "units": units(text)} for name, text in record.values.items()]


def _edited(annotated: Annotated, sent: str) -> Annotated:
    """The page sends back the records that it showed, since places in them mean nothing after a newer export."""
    try:
        edited = Annotated.from_json(json.loads(sent))
    except (ValueError, RecursionError):
        edited = None
    if edited is None or (edited.left.values, edited.right.values) != (annotated.left.values, annotated.right.values):
        raise InputError(gettext_noop("The page was out of date. Nothing was changed."))
    if not edited.terms:
        raise InputError(gettext_noop("Give at least one pair of terms."))
    return annotated._replace(terms=edited.terms)
