import csv
import os
import pty
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path

import pytest

from linkserver.cli import main
from tests.linkage_core.tables.test_formats import excel, written
from tests.linkserver.serving import LEFT, RIGHT, ROOT

TITLES = ["Night Snow at Kanbara", "Plum Garden", "Ejiri in Suruga", "Moon at Magome", "Combing Her Hair"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), os.pathsep)
    Path("left.csv").write_text(LEFT)
    Path("right.csv").write_text(RIGHT)


def best():
    with Path("out.csv").open(encoding="utf-8", newline="") as file:
        return [row for row in csv.DictReader(file) if row["rank"] == "1"]


def start(left, **streams):
    command = [sys.executable, "-m", "linkserver", "link", left, "right.csv", "--out", "out.csv"]
    return subprocess.Popen(command, **streams)


def test_ids_come_out_as_they_went_in_and_the_sheet_is_named(capsys):
    ids = ["0033", "9e42", "1921.10", "-7", 'a,"b"']
    workbook = excel(notes=[["Read me"]], prints=[["id", "title"], *zip(ids, TITLES, strict=True)])
    Path("left.xlsx").write_bytes(written(workbook))
    main(["link", "left.xlsx", "right.csv", "--out", "out.csv"])
    assert sorted(row["left_id"] for row in best()) == sorted(ids)
    assert "left.xlsx, sheet “prints”: 5 records" in capsys.readouterr().err


def test_records_without_ids_are_named_by_their_titles(capsys):
    Path("left.txt").write_text("Plum Garden\n=Moon at Magome\nUntitled\n")
    main(["link", "left.txt", "right.csv", "--out", "out.csv", "--left-separator", "none"])
    found = {row["left_title"]: row["right_title"] for row in best()}
    assert found == {"Plum Garden": "Plum Garden, Kameido", "'=Moon at Magome": "Moon at Magome"}
    assert "No candidate for “Untitled”." in capsys.readouterr().err


def test_bad_input_ends_with_one_line_and_writes_nothing():
    Path("bad.json").write_text('[{"title": "Snow"},\n')
    process = start("bad.json", stderr=subprocess.PIPE, text=True)
    assert process.communicate()[1] == "bad.json: The file is not valid JSON: see line 2, column 1.\n"
    assert process.returncode == 1
    assert not Path("out.csv").exists()


def test_progress_shows_on_a_terminal_only(capsys):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    process = start("left.csv", stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as reader:  # Linux ends a terminal with an error
        while part := reader.read(1000):
            shown += part
    assert process.wait() == 0
    assert b"left.csv: 5 records" in shown and b"resolve" in shown and b"%|" in shown
    main(["link", "left.csv", "right.csv", "--out", "out.csv"])
    assert "%|" not in capsys.readouterr().err
