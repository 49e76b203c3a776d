"""The page on which staff correct an alignment: the two records, and below them the pairs of terms as text."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from linkage_core.alignment.annotated import Annotated, Piece, Record
from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.permissions import acting_user
from linkserver.training.services import save_alignments
from linkserver.web.errors import translated
from linkserver.web.pages import page

EMPTY_ROWS = 3

Typed = Sequence[tuple[str, str]]


def editor_page(request: HttpRequest, annotated: Annotated, onward: str, **context: Any) -> HttpResponse:
    rows: Typed = [(_text(annotated.left, ours), _text(annotated.right, theirs)) for ours, theirs in annotated.terms]
    error = ""
    if request.method == "POST":
        rows = list(zip(request.POST.getlist("left"), request.POST.getlist("right"), strict=False))
        try:
            save_alignments(acting_user(request), [_edited(annotated, rows)])
        except InputError as problem:
            error = translated(problem)
        else:
            messages.success(request, _("The alignment is saved. The next model that you train will learn from it."))
            return redirect(onward)
    rows = [*rows, *[("", "")] * (0 if error else EMPTY_ROWS)]
    return page(
        request,
        "training/alignment.html",
        _("Which words say the same?"),
        records=[{"language": record.language, "cells": record.values.items()} for record in annotated[:2]],
        rows=rows,
        error=error,
        onward=onward,
        **context,
    )


def _edited(annotated: Annotated, rows: Typed) -> Annotated:
    """A term that was left as it stood keeps its place, which matters where a word occurs twice."""
    terms = []
    for typed, before in zip_longest(rows, annotated.terms[: len(rows)], fillvalue=(None, None)):
        texts = [(text or "").strip() for text in typed]
        if any(texts) and not all(texts):
            raise InputError(gettext_noop("“%(piece)s” needs a counterpart, or an empty row."), piece="".join(texts))
        if all(texts):
            sides = zip(annotated[:2], texts, before, strict=True)
            terms.append([list(old) if old and _text(record, old) == text else text for record, text, old in sides])
    if not terms:
        raise InputError(gettext_noop("Give at least one pair of terms."))
    return Annotated.from_json(annotated.to_json() | {"terms": terms})


def _text(record: Record, piece: Piece) -> str:
    """As a text field returns it."""
    return record.values[piece.column][piece.start : piece.end].replace("\r", "").replace("\n", "").strip()
