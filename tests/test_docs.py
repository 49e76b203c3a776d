"""The manual's links, and its examples that need no server, run on the sample's files."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from linkserver.cli import main
from tests.linkserver.serving import ROOT, duplicates

PAGES = {page.name: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


COMMANDS = [
    command
    for page in ("command-line.md", "files.md")
    for block in blocks(page, "sh")
    for command in re.findall(r"^linkserver ((?:link|evaluate) .*)", block, re.MULTILINE)
]


@pytest.fixture(autouse=True)
def sample(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "linkserver/dashboard/sample", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)  # `evaluate` would download a model
    Path("records.csv").write_text(duplicates()[0])


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")])
def test_python_examples(page):
    """They hold their own assertions."""
    exec("\n".join(blocks(page, "python")), {})


@pytest.mark.parametrize("command", COMMANDS)
def test_command_line_examples(command):
    Path("truth.csv").write_text(duplicates()[1] if "records.csv" in command else "left_id,right_id\nJ-001,E-102\n")
    before = set(Path().iterdir())
    main(shlex.split(command, comments=True))
    [written] = set(Path().iterdir()) - before
    assert written.name in command
    assert len(written.read_text("utf-8").splitlines()) > 10


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = folder / (path or page)
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], path
