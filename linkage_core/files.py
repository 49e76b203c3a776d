"""Reading and writing the user's files by path, with the file's name in every complaint."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import BinaryIO, TypeVar

from linkage_core.errors import InputError

Content = TypeVar("Content")
FilePath = str | PathLike[str]


@contextmanager
def blaming(path: FilePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError("%(file)s: %(problem)s.", file=str(path), problem=str(error.strerror)) from error
    except InputError as error:
        raise InputError("%(file)s: %(problem)s", file=str(path), problem=str(error)) from error


def read_file(path: FilePath, reader: Callable[[bytes], Content]) -> Content:
    with blaming(path):
        return reader(Path(path).read_bytes())


def stream_file(path: FilePath, reader: Callable[[BinaryIO], Content]) -> Content:
    with blaming(path), Path(path).open("rb") as file:
        return reader(file)
