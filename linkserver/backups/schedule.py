"""When the embedded database's daily backup is due."""

import time

from linkserver.backups.folder import Occasion, kept
from linkserver.home import Home

DAY = 24 * 3600


def days_without_backup(home: Home) -> float:
    """Since the last daily one, or else since the database was made."""
    latest = [*kept(home, Occasion.DAILY), home.database / "PG_VERSION"][0]
    return abs(time.time() - latest.stat().st_mtime) / DAY  # a clock that was once far ahead must not stop them
