"""Where this user keeps what can be made again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return Path(os.environ.get("LINKSERVER_CACHE") or user_cache_path("linkserver"))
