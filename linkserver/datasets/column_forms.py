"""The forms that say what a table's columns are for, before an import and after it."""

import codecs
import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from linkage_core.tables import Role
from linkage_core.tables.addresses import Addresses
from linkage_core.tables.options import NO_SEPARATOR, SEPARATORS
from linkserver.datasets.models import LANGUAGE_TITLES, ROLE_TITLES, Upload
from linkserver.datasets.previews import roles_of

ENCODINGS = {
    "utf-8": "UTF-8",
    "cp932": "Shift_JIS (CP932)",
    "euc_jp": "EUC-JP",
    "iso2022_jp": "JIS (ISO-2022-JP)",
    "utf-16": "UTF-16",
    "cp1252": "Windows-1252",
}
SEPARATOR_TITLES = {
    "comma": _("Comma"),
    "tab": _("Tab"),
    "semicolon": _("Semicolon"),
    "pipe": _("Vertical bar"),
    NO_SEPARATOR: _("None: one record on each line"),
}
_WORKBOOKS, _NESTED = ("XLSX", "XLS", "ODS"), ("JSON", "JSON Lines", "XML", "OAI-PMH", "LIDO")


def _key(name: str) -> str:
    """Browsers change the line breaks in what they send, and names of columns may hold some."""
    return name if name.isascii() and name.isalnum() else f"_{hashlib.sha256(name.encode()).hexdigest()[:16]}"


class ColumnsForm(forms.Form):
    """`chosen` is what staff have said. Where they have not, the first choice shows what `guessed` has."""

    name = forms.CharField(label=_("Name"), max_length=200)

    def __init__(
        self, data: Any, roles: Mapping[str, str], chosen: Mapping[str, Any], guessed: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(data, initial={"name": chosen["name"]})
        self.roles, self.chosen, self.guessed = roles, chosen, guessed
        self.columns = {"": _("None")} | {column: column for column in roles}
        self._values: dict[str, dict[str, str]] = {}
        if roles:
            self._add_choice("language", _("Language of the titles"), LANGUAGE_TITLES)
            self._add_choice("picture_column", _("Column of pictures"), self.columns)
            self._add_choice("page_column", _("Column of the museum’s own pages"), self.columns)
        titles = [(role, title) for role, title in ROLE_TITLES.items() if role != Role.ID]
        for column, role in roles.items():
            if role != Role.ID:
                widget = forms.Select({"aria-label": _("Role of “%(column)s”") % {"column": column}})
                field = forms.ChoiceField(choices=titles, initial=role, required=False, widget=widget)
                self.fields[f"role-{_key(column)}"] = field

    def headers(self) -> list[tuple[str, str, forms.BoundField | None]]:
        return [
            (column, role, None if role == Role.ID else self[f"role-{_key(column)}"])
            for column, role in self.roles.items()
        ]

    def summary(self) -> list[tuple[Any, list[str]]]:
        """The columns that are always compared, which in a wide table may be out of sight."""
        return [
            (ROLE_TITLES[role], columns)
            for role in (Role.TITLE, Role.SERIES, Role.ARTIST, Role.DATE)
            if (columns := [column for column in self.roles if self.roles[column] == role])
        ]

    def column_choices(self) -> list[forms.BoundField]:
        return self._present("language", "id_column", *Addresses._fields)

    def choices(self) -> dict[str, Any]:
        """What the form says, less what it leaves to a guess."""
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        roles = {column: given.pop(key) for column in self.roles if (key := f"role-{_key(column)}") in given}
        return (
            given | {name: self._values[name][given[name]] for name in given.keys() & self._values} | {"roles": roles}
        )

    def _present(self, *names: str) -> list[forms.BoundField]:
        return [self[name] for name in names if name in self.fields]

    def _add_choice(self, name: str, label: Any, titles: Mapping[str, Any]) -> None:
        choices, chosen = [(_key(value), title) for value, title in titles.items()], self.chosen.get(name)
        if self.guessed is not None:
            guess = titles.get(self.guessed.get(name) or "") if chosen is None else None
            choices.insert(0, ("", _("%(value)s (guessed)") % {"value": guess} if guess else _("Guess it")))
        initial = None if chosen is None else _key(chosen)
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, initial=initial, required=False)
        self._values[name] = {_key(value): value for value in titles}


class PreviewForm(ColumnsForm):
    """It offers only the settings that mean something for the file's format."""

    def __init__(self, data: Any, upload: Upload) -> None:
        layout = upload.preview.get("layout", {})
        chosen = {"name": upload.name} | upload.options | upload.addresses
        super().__init__(data, roles_of(upload), chosen, upload.preview | layout | _spelt_as_choices(layout))
        kind, sheets = layout.get("format"), layout.get("sheets", ())
        if self.roles:
            self._add_choice("id_column", _("Column with your own ids"), self.columns)
        if len(sheets) > 1:
            self._add_choice("sheet", _("List of records") if kind in _NESTED else _("Sheet"), _same(sheets))
        if kind not in _WORKBOOKS and (kind or not sheets):
            self._add_choice("encoding", _("Encoding"), ENCODINGS)
            if kind not in _NESTED:
                self._add_choice("separator", _("Separator"), SEPARATOR_TITLES)
        if kind not in _NESTED or layout.get("header_row"):
            row = layout.get("header_row")
            self.fields["header_row"] = forms.IntegerField(
                label=_("Row with the columns’ names"),
                help_text=_("0 if there is none."),
                initial=chosen.get("header_row"),
                min_value=0,
                required=False,
                widget=forms.NumberInput({"placeholder": _("%(value)s (guessed)") % {"value": row} if row else ""}),
            )

    def file_choices(self) -> list[forms.BoundField]:
        return self._present("sheet", "encoding", "separator", "header_row")

    def choices(self) -> dict[str, Any]:
        """While the file cannot be read the form has no columns, and what was said about them is kept."""
        kept = ("language", "id_column", "roles", *Addresses._fields)
        return super().choices() | {name: self.chosen[name] for name in kept if not self.roles and name in self.chosen}


def _same(names: Sequence[str]) -> dict[str, str]:
    return {name: name for name in names}


def _spelt_as_choices(layout: Mapping[str, Any]) -> dict[str, str | None]:
    names = {character: name for name, character in SEPARATORS.items()}
    encoding = layout.get("encoding") and codecs.lookup(layout["encoding"]).name.removesuffix("-le")
    separator = NO_SEPARATOR if layout.get("format") == "list" else names.get(layout.get("separator", ""))
    return {"encoding": encoding, "separator": separator}
