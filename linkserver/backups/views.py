"""The page on which a manager downloads a backup, and sees that the automatic ones are being made."""

from datetime import UTC, datetime

from django.conf import settings
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext_lazy as _

from linkserver.accounts.permissions import acting_user, require
from linkserver.backups.folder import KEPT, Occasion, file_name, kept
from linkserver.backups.schedule import days_without_backup
from linkserver.backups.services import PERMISSION, download_backup
from linkserver.web.files import download
from linkserver.web.pages import page

OCCASIONS = {
    Occasion.DAILY: _("Daily"),
    Occasion.UPGRADE: _("Before an upgrade"),
    Occasion.RESTORE: _("Before a restore"),
    Occasion.ASKED: _("On request"),
}
OVERDUE_DAYS = 2


def backups(request: HttpRequest) -> HttpResponse:
    require(acting_user(request), PERMISSION)
    home = settings.HOME
    files = [
        (datetime.fromtimestamp(found.st_mtime, UTC), title, found.st_size, path.name)
        for occasion, title in OCCASIONS.items()
        for path in kept(home, occasion)
        for found in [path.stat()]
    ]
    return page(
        request,
        "backups/backups.html",
        _("Backups"),
        files=sorted(files, key=lambda file: file[0], reverse=True),
        folder=home.backups,
        automatic=settings.EMBEDDED_DATABASE,
        overdue=settings.EMBEDDED_DATABASE and days_without_backup(home) > OVERDUE_DAYS,
        days=KEPT[Occasion.DAILY],
    )


def backup_file(request: HttpRequest) -> StreamingHttpResponse:
    return download(file_name(Occasion.ASKED), "zip", download_backup(acting_user(request)))
