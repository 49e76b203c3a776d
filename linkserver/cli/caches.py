"""An account without a home folder, as a service's often is, still needs a place for compiled code and downloads."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from linkage_core.files import blaming
from linkserver.embedded.folder import make_private
from linkserver.home import Home


def find_writable_cache() -> None:
    """Numba, rattler and our own code all go by XDG_CACHE_HOME."""
    if _can_be_made(user_cache_path()):
        return
    home = Home.from_environment().path
    if chosen := os.environ.get("LINKSERVER_CACHE"):
        folder = Path(chosen).resolve()
    elif _can_be_made(home):
        folder = home / "compiled"
    else:
        folder = Path(tempfile.gettempdir()) / f"linkserver-compiled-{os.geteuid()}"
        with blaming(folder):
            make_private(folder, None)  # what is found there is run
    os.environ["XDG_CACHE_HOME"] = str(folder)


def _can_be_made(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.access(path, os.F_OK))
    return os.access(nearest, os.W_OK | os.X_OK)
