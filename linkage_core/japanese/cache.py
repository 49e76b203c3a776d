"""The folder of compiled dictionaries, in the user's cache. Installations of different versions may share that."""

import fcntl
import hashlib
import logging
import os
import shutil
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

import numpy as np

from linkage_core.caches import cache_folder

UNUSED_KEPT_SECONDS = 7 * 24 * 3600
# The arrays depend on the code that folds and stems, so any change to it compiles them anew.
_COMPILED_FROM = (
    "japanese/compilation.py", "japanese/dictionary.py", "japanese/romaji.py", "japanese/sources.py",
    "japanese/spelling.py", "japanese/supplement.csv", "japanese/associations.py", "text/english.py", "text/stems.py",
    "ranks.py",
)  # fmt: skip


def compiled_folder() -> Path:
    """The first call on a machine compiles it, while any other process waits."""
    import jamdict_data

    digest = hashlib.sha256(jamdict_data.__version__.encode())
    for name in _COMPILED_FROM:
        digest.update((files("linkage_core") / name).read_bytes())
    folder = cache_folder() / f"dictionary-{digest.hexdigest()[:16]}"
    with suppress(OSError):  # it may be missing or read-only
        os.utime(folder)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / "dictionary.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                _replace_unused_with(folder)
    return folder


def _replace_unused_with(folder: Path) -> None:
    """Folders come and go under another name, so each is whole or absent whenever the process is killed."""
    from linkage_core.japanese.compilation import compile_dictionary

    logging.getLogger(__name__).warning("Compiling the Japanese dictionaries into %s (this once)", folder.parent)
    partial = folder.with_name("dictionary.partial")
    shutil.rmtree(partial, ignore_errors=True)
    for other in list(folder.parent.glob("dictionary-" + "[0-9a-f]" * 16)):
        if other.stat().st_mtime < time.time() - UNUSED_KEPT_SECONDS:
            shutil.rmtree(other.rename(partial))
    partial.mkdir()
    for name, array in compile_dictionary().items():
        with (partial / f"{name}.npy").open("wb") as file:
            np.save(file, array)
            file.flush()
            os.fsync(file.fileno())
    partial.rename(folder)
