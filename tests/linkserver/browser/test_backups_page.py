from django.conf import settings

from linkserver.backups.archive import open_checked, snapshot
from linkserver.backups.folder import Occasion, keep


def test_a_manager_downloads_a_backup(page, accessible):
    kept = keep(settings.HOME, Occasion.DAILY, snapshot())
    page.goto("/admin/")
    page.get_by_role("link", name="Backups").click()
    page.get_by_text(kept.name).wait_for()
    accessible(page)
    kept.unlink()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download a backup").click()
    assert download.value.suggested_filename.startswith("linkserver-backup-")
    with download.value.path().open("rb") as saved:
        assert b"admin" in open_checked(saved)[0].read("tables/auth_user")
