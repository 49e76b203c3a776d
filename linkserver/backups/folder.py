"""Backups as files that only their owner can read, and those that the server keeps in its home."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from enum import StrEnum
from pathlib import Path

from linkage_core.files import blaming
from linkserver.blobs.room import require_room
from linkserver.home import Home


class Occasion(StrEnum):
    DAILY = "daily"
    UPGRADE = "before-upgrade"
    RESTORE = "before-restore"
    ASKED = "backup"


# The others are never deleted: one made before a restore may be the only copy of what that replaced.
KEPT = {Occasion.DAILY: 7, Occasion.UPGRADE: 3}


def file_name(occasion: Occasion) -> str:
    return f"linkserver-{occasion}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"


def write(parts: Iterable[bytes], path: Path) -> None:
    """The file appears whole or not at all."""
    with blaming(path), tempfile.TemporaryDirectory(".unfinished", f".{path.name[:100]}.", path.parent) as drafts:
        draft = Path(drafts) / "draft"
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
        folder = os.open(path.parent, os.O_RDONLY)
        os.fsync(folder)
        os.close(folder)


def keep(home: Home, occasion: Occasion, parts: Iterable[bytes]) -> Path:
    """Older ones go only once the new one is whole."""
    with blaming(home.backups):
        home.path.mkdir(parents=True, exist_ok=True)
        home.backups.mkdir(mode=0o700, exist_ok=True)
    while (path := home.backups / f"{file_name(occasion)}.zip").exists():
        time.sleep(0.1)  # until the next second gives another name
    if occasion in KEPT:
        for killed in home.backups.glob(f".linkserver-{occasion}-*.unfinished"):
            shutil.rmtree(killed)
    write(_while_there_is_room(parts), path)
    if occasion in KEPT:
        for older in [other for other in kept(home, occasion) if other != path][KEPT[occasion] - 1 :]:
            older.unlink()
    return path


def _while_there_is_room(parts: Iterable[bytes]) -> Iterator[bytes]:
    """A backup must not fill the disk under the database."""
    for part in parts:
        require_room()
        yield part


def kept(home: Home, occasion: Occasion) -> list[Path]:
    """The newest first."""
    return sorted(home.backups.glob(f"linkserver-{occasion}-*.zip"), reverse=True)
