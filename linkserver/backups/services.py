import logging
from collections.abc import Iterator

from django.contrib.auth.models import User

from linkserver.accounts.permissions import require
from linkserver.backups.archive import snapshot

PERMISSION = "backups.download_backup"

logger = logging.getLogger(__name__)


def download_backup(user: User) -> Iterator[bytes]:
    require(user, PERMISSION)
    logger.info("user %s is downloading a backup", user.pk)
    return snapshot()
