"""Compile the dictionaries and kernels at set-up, by running each default method once, so that no user waits for it."""

import hashlib
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from linkage_core import pipeline
from linkage_core.caches import cache_folder
from linkage_core.tables import read_table
from linkage_core.task import Task

ENGLISH = "id,title,artist,date\n1,Night Snow at Kanbara,Hiroshige,1833\n2,Night Snow,Utagawa Hiroshige,1834\n"
JAPANESE = "id,title,artist,date\n1,蒲原 夜之雪,歌川広重,天保4年\n"
PACKAGE = Path(__file__).parent


def warm_up() -> None:
    english, japanese = read_table(ENGLISH.encode()), read_table(JAPANESE.encode())
    for task in Task(english), Task(english, english), Task(japanese, english):
        pipeline.run(pipeline.stages(task))
    _receipt().write_text(_installation())


def is_warm() -> bool:
    with suppress(OSError):
        return _receipt().read_text() == _installation()
    return False


def _receipt() -> Path:
    return cache_folder() / f"compiled-{hashlib.sha256(bytes(PACKAGE)).hexdigest()[:16]}"


def _installation() -> str:
    """What Numba's own cache goes by."""
    return f"{sys.version} {version('numba')} {max(path.stat().st_mtime for path in PACKAGE.rglob('*.py'))}"


if __name__ == "__main__":
    warm_up()
