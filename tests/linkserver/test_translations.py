import shutil
import subprocess
import sys

import pytest

from tests.linkserver.serving import ROOT

CATALOGUE = "linkserver/locale/ja/LC_MESSAGES/django"


@pytest.mark.skipif(not shutil.which("xgettext"), reason="Install GNU gettext to check the catalogue.")
def test_every_message_has_its_japanese_and_the_compiled_catalogue_is_current(tmp_path):
    for package in "linkage_core", "linkserver":
        shutil.copytree(ROOT / package, tmp_path / package, ignore=shutil.ignore_patterns("__pycache__"))
    collect = [sys.executable, "-m", "django", "makemessages", "--locale=ja", "--no-location", "--no-wrap"]
    subprocess.run(collect, cwd=tmp_path, check=True)

    def listed(*command):
        return subprocess.check_output(command, cwd=tmp_path, text=True)

    hint = "Run “make messages”, translate what is new, and run it again."
    for unfinished in "--untranslated", "--only-fuzzy":
        assert listed("msgattrib", "--no-obsolete", unfinished, f"{CATALOGUE}.po") == "", hint
    subprocess.run(["msgfmt", "--check-format", "-o", "fresh.mo", ROOT / f"{CATALOGUE}.po"], cwd=tmp_path, check=True)
    assert listed("msgunfmt", "fresh.mo") == listed("msgunfmt", f"{CATALOGUE}.mo"), hint
