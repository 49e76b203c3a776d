"""What endpoints share: reading a request, and the fields that several of them have."""

from math import isnan
from typing import Any

from django.core.validators import ProhibitNullCharactersValidator
from django.db.models import QuerySet
from django.http import Http404
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request

from linkage_core.tables.table import Role

ID = "[0-9]{1,18}"  # in an address


class Fields(serializers.Serializer[Any]):
    """A request or an answer that is not a model's row."""


class Probability(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=0, max_value=1, **options)

    def to_internal_value(self, data: Any) -> float:
        if isnan(value := super().to_internal_value(data)):
            self.fail("invalid")
        return value


class ExactText(serializers.CharField):
    """A cell, which may be empty and keeps its spaces and every character."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_blank=True, trim_whitespace=False, **options)
        self.validators = [check for check in self.validators if not isinstance(check, ProhibitNullCharactersValidator)]


class Roles(serializers.DictField):
    """What columns are for, by their names."""

    child = serializers.ChoiceField(list(map(str, Role)))


class FileSerializer(Fields):
    file = serializers.FileField(allow_empty_file=True)  # its reader says what is wrong with it


class EvidenceSerializer(Fields):
    """Two pieces that say the same. `start` and `end` count the code points of the cell as it was written."""

    left_column = serializers.CharField()
    left_start = serializers.IntegerField()
    left_end = serializers.IntegerField()
    left_text = serializers.CharField()
    right_column = serializers.CharField()
    right_start = serializers.IntegerField()
    right_end = serializers.IntegerField()
    right_text = serializers.CharField()
    reason = serializers.CharField()


class AnyAccept(DefaultContentNegotiation):
    """Each endpoint has one kind of answer, so asking a download for `text/csv` is no error."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


def row_field(rows: QuerySet[Any], **options: Any) -> Any:
    return serializers.PrimaryKeyRelatedField(queryset=rows, pk_field=serializers.IntegerField(), **options)


def body_of(request: Request, fields: type[serializers.BaseSerializer[Any]], **options: Any) -> dict[str, Any]:
    return checked(fields(data=request.data, **options))


def query_of(request: Request, fields: type[Fields]) -> dict[str, Any]:
    """Not as a form, where a missing boolean is false and an empty filter is none."""
    given, known = request.query_params, fields().fields
    repeats = [name for name, field in known.items() if isinstance(field, serializers.ListField)]
    return checked(fields(data={name: given.getlist(name) if name in repeats else given[name] for name in given}))


def checked(asked: serializers.BaseSerializer[Any]) -> dict[str, Any]:
    asked.is_valid(raise_exception=True)
    return dict(asked.validated_data)


def found(rows: QuerySet[Any], key: int | str) -> Any:
    if (row := rows.filter(pk=key).first()) is None:
        raise Http404(_("Nothing has the id %(id)s.") % {"id": key})
    return row
