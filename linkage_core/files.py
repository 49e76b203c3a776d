"""Reading the user's files by path, with the file's name in every complaint."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TypeVar

from linkage_core.errors import InputError

Content = TypeVar("Content")
FilePath = str | PathLike[str]


def read_file(path: FilePath, reader: Callable[[bytes], Content]) -> Content:
    try:
        return reader(Path(path).read_bytes())
    except OSError as error:
        raise InputError("%(file)s: %(problem)s.", file=str(path), problem=str(error.strerror)) from error
    except InputError as error:
        raise InputError("%(file)s: %(problem)s", file=str(path), problem=str(error)) from error
