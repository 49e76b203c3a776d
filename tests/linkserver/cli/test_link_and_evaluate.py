import csv
import json
from pathlib import Path

import pytest

from linkserver.cli import main
from tests.linkserver.serving import duplicates

FILES = {
    "ja.csv": "id,title,artist\nj1,雪の橋,広重\nj2,猫と月,国芳\nj3,無題,\n",
    "en.csv": "id,title,artist\ne1,Snow Bridge,Hiroshige\ne2,Cat and Moon,Kuniyoshi\ne0,Snow Bridge,Hasui\n",
    "truth.csv": "left_id,right_id\nj1,e1\nj2,e2\n",
    "artists.csv": "japanese,english\n広重,Hiroshige\n",
    "ja.txt": "雪の橋\n猫と月\n" * 10,
    "en.txt": "snow bridge\ncat and moon\n" * 10,
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")


def run(command):
    main(command.split())


def best():
    with Path("out.csv").open(encoding="utf-8") as file:
        return {row["left_id"]: row["right_id"] for row in csv.DictReader(file) if row["rank"] == "1"}


def test_link_uses_the_authority_list_and_names_records_without_a_candidate(capsys):
    run("link ja.csv en.csv --out out.csv --method translation")
    assert best()["j1"] == "e0"
    assert "No candidate for j3. Its values are empty" in capsys.readouterr().err
    run("link ja.csv en.csv --out out.csv --method translation --artists artists.csv")
    assert best()["j1"] == "e1"


@pytest.mark.parametrize("examples", ["--sentences ja.txt en.txt", "--links ja.csv en.csv truth.csv --orthogonal"])
def test_from_two_corpora_to_links(examples):
    run("vectors ja.txt --out ja.bin --threads 1")
    run("vectors en.txt --out en.bin --threads 1 --dimensions 50")
    run(f"mapping ja.bin en.bin --out map.npz {examples}")
    run("link ja.csv en.csv --out out.csv --method embedding --mapping map.npz --artists artists.csv")
    assert best() == {"j1": "e1", "j2": "e2"}


def test_evaluate_prints_a_table_or_json_and_draws_a_chart(capsys):
    command = "evaluate ja.csv en.csv --truth truth.csv --method translation --method embedding"
    run(f"{command} --chart chart.svg")
    assert capsys.readouterr().out.splitlines()[1].split()[:3] == ["translation", "50.0", "50.0"]
    assert "embedding" in Path("chart.svg").read_text()
    run(f"{command} --json --artists artists.csv")
    assert json.loads(capsys.readouterr().out)["translation"]["recall_at"] == [1] * 5


def test_evaluate_follows_the_crf_papers_protocol(capsys):
    for name, text in zip(("records.csv", "pairs.csv"), duplicates(), strict=True):
        Path(name).write_text(text)
    run("evaluate records.csv --truth pairs.csv --max-f --chart chart.svg")
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[1:-1]]
    assert len(rows) == 6 and rows[0][:2] == ["crf-svm,", "similarity"] and float(rows[0][3]) > 90
    assert "crf-svm, random" in Path("chart.svg").read_text()


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("link ja.csv en.csv --out artists.csv --artists artists.csv", "overwrite an input"),
        ("link ja.csv en.csv --out missing/out.csv", "folder is missing"),
        ("link ja.csv en.csv --out out.csv --model ja.txt", "ja.txt: This is not an alignment model"),
        ("link ja.csv en.csv --out out.csv --mapping ja.txt", "ja.txt: This is not a mapping"),
        ("link ja.csv en.csv --out out.csv --d-max 0", "d_max must be"),
        ("evaluate ja.csv en.csv --truth truth.csv --chart chart.png", "ends in .svg"),
        ("evaluate ja.csv en.csv --truth truth.csv --max-f", "in one language"),
        ("evaluate ja.csv en.csv --truth truth.csv --labels truth.csv --method translation", "none is left"),
        ("vectors nothing.txt --out ja.bin", "nothing.txt: No such file"),
        ("vectors ja.txt --out ja.bin --window 0", "from 1 to 100"),
        ("mapping ja.txt en.txt --out map.npz", "give --sentences"),
        ("mapping ja.txt en.txt --out map.npz --words artists.csv", "ja.txt: The file holds no word vectors"),
    ],
)
def test_a_mistake_gets_one_sentence_and_harms_no_file(command, cause):
    with pytest.raises(SystemExit, match=cause):
        run(command)
    assert {path.name: path.read_text("utf-8") for path in Path().iterdir()} == FILES
