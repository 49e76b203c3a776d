"""Records that are in memory already: dicts, or a data frame of any library that has `to_dict` or `to_dicts`."""

from collections.abc import Iterable, Mapping
from datetime import datetime, time
from typing import Any

from linkage_core.errors import InputError, gettext_noop
from linkage_core.tables.formats.nested import grid_of_records, too_deep
from linkage_core.tables.grid import Grid
from linkage_core.tables.limits import MAX_DEPTH


def grid_of_objects(source: Any) -> Grid:
    if hasattr(source, "to_dicts"):
        source = source.to_dicts()
    elif hasattr(source, "to_dict") and hasattr(source, "columns"):
        source = _frame_records(source)
    if isinstance(source, Mapping | str | bytes) or not isinstance(source, Iterable):
        raise InputError(gettext_noop("Records must come as a file's path, a list of dicts or a DataFrame."))
    return grid_of_records(_plain(record, 0) for record in source).found_in(format="records")


def _frame_records(frame: Any) -> list[dict[Any, Any]]:
    """An index that has a name is a column, and most often the id."""
    if not frame.columns.is_unique:
        raise InputError(gettext_noop("Two columns of the DataFrame have the same name."))
    if any(frame.index.names) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index()
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _plain(value: Any, depth: int) -> Any:
    """Text, or lists and dicts of text. One missing year turns a column into floats, so 1831.0 is 1831."""
    if isinstance(value, str):
        return str(value)
    if depth > MAX_DEPTH:
        raise too_deep()
    if isinstance(value, Mapping):
        return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    if hasattr(value, "tolist"):  # NumPy's arrays and numbers
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    if value is None or str(value) in ("nan", "NaT", "<NA>"):
        return ""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
