from dataclasses import replace

import pytest

from linkage_core import pipeline
from linkage_core.evaluation.protocol import draw, max_f, plot
from linkage_core.links import clusters, links, without_candidates
from linkage_core.tables import Role, read_table
from linkage_core.task import Settings, Task


def run(task):
    return list(links(task, pipeline.run(pipeline.stages(task))))


def matches(task):
    return {link[:2] for link in run(task) if link.match}


def f1(found, truth):
    return 2 * len(found & truth) / (len(found) + len(truth))


def of_text(*texts, **settings):
    return Task(*(read_table(text.encode()) for text in texts), settings=Settings(**settings))


@pytest.mark.parametrize(
    "sides",
    [
        [{"a": range(100)}, {"b": range(50, 150)}],
        [{"a": range(100)}, {"b": range(50, 150), "c": range(60, 120), "d": range(80)}],
        [{"a": range(100), "e": range(70)}, {"b": range(50, 150), "c": range(120)}],
        [{"a": range(150), "b": range(60), "c": range(30, 80)}],
    ],
    ids=["one to one", "one to many", "many to many", "duplicates"],
)
@pytest.mark.parametrize(("method", "least"), [("auto", 0.97), ("crf-svm", 0.85)])
def test_partners_are_found_with_no_labels_however_many_each_has(library, sides, method, least):
    task = Task(*(library.table(**side) for side in sides), settings=Settings(method))
    assert f1(matches(task), library.truth(task)) >= least


def test_no_match_is_invented_where_there_is_none(library):
    assert not matches(Task(library.table(a=range(75)), library.table(b=range(75, 150))))
    assert not matches(Task(library.table(a=range(150))))


def test_the_sides_may_have_other_columns_or_none(library):
    left, right = library.table(a=range(100)), library.table(b=range(50, 150))
    renamed = replace(right, columns=list("wxyz"), roles=[Role.OTHER] * 4, rows=[row[::-1] for row in right.rows])
    strings = replace(right, columns=["text"], roles=[Role.TITLE], rows=[[" ".join(row[::-1])] for row in right.rows])
    for other in renamed, strings:
        assert f1(matches(Task(left, other)), library.truth(Task(left, right))) >= 0.97


@pytest.mark.parametrize("method", ["auto", "crf-svm"])
@pytest.mark.parametrize("deduplicates", [False, True])
def test_a_few_labels_or_rejections_alone_do_no_harm(library, method, deduplicates):
    sides = [{"a": range(100), "b": range(50, 150)}] if deduplicates else [{"a": range(100)}, {"b": range(50, 150)}]
    task = Task(*(library.table(**side) for side in sides), settings=Settings(method))
    truth, listed = library.truth(task), sorted(run(task), key=lambda link: -link.probability)
    before = f1({link[:2] for link in listed if link.match}, truth)
    for labels in (
        {listed[0][:2]: True},
        dict.fromkeys([link[:2] for link in listed if link[:2] not in truth][:30], False),
    ):
        assert f1(matches(replace(task, labels=labels)), truth) >= before - 0.02


@pytest.mark.parametrize("slip", [True, False])
def test_a_few_wrong_decisions_spoil_no_other_pair(library, slip):
    task = Task(library.table(a=range(100)), library.table(b=range(50, 150)))
    labels = {(f"a{at}", f"b{at + 60}") if slip else (f"a{at + 50}", f"b{at + 50}"): slip for at in range(3)}
    assert f1(matches(replace(task, labels=labels)) - labels.keys(), library.truth(task) - labels.keys()) >= 0.95


def test_decisions_teach_what_tells_records_apart(library):
    left, right = library.table(a=range(150)), library.table(b=range(150))
    # Here a work in another venue is another work.
    right = replace(right, rows=[[*row[:3], "reprint" if at % 2 else row[3]] for at, row in enumerate(right.rows)])
    task = Task(left, right, {(f"a{at}", f"b{at}"): at % 2 == 0 for at in range(100)})
    undecided = {(f"a{at}", f"b{at}") for at in range(100, 150, 2)}
    assert f1(matches(task) - task.labels.keys(), undecided) >= 0.9


def test_one_to_one_can_be_demanded(library):
    task = Task(library.table(a=range(50)), library.table(b=range(50), c=range(50)), settings=Settings(one_to_one=True))
    assert sorted(left for left, _ in matches(task)) == list(task.left.ids)


def test_every_pair_in_a_cluster_is_listed_and_a_rejection_splits_it(library):
    task = Task(library.table(a=range(40), b=[0], c=[0], d=[0]), settings=Settings(top=1))
    assert matches(task) == library.truth(task)
    task = replace(task, labels={("a0", "d0"): False})
    assert not any({"a0", "d0"} <= set(ids) for ids in clusters(task, pipeline.run(pipeline.stages(task))))


def test_japanese_duplicates_are_found_and_other_sheets_of_the_series_are_not():
    task = of_text(
        """id,作品名,作者,制作年
1,東海道五拾三次之内 蒲原 夜之雪,歌川広重,天保4年
2,東海道五十三次之内　蒲原（夜の雪）,歌川廣重,天保4年頃
3,東海道五拾三次之内 庄野 白雨,歌川広重,天保4年
4,東海道五拾三次之内 箱根 湖水図,歌川広重,天保4年
5,冨嶽三十六景 凱風快晴,葛飾北斎,天保2年
6,富岳三十六景　凱風快晴,北斎,1831
7,冨嶽三十六景 山下白雨,葛飾北斎,天保2年
"""
    )
    assert matches(task) == {("1", "2"), ("5", "6")}


def test_untitled_works_by_one_artist_are_asked_about_and_blank_ones_reported():
    task = of_text("id,title,artist\n1,Untitled,Kawase Hasui\n2,,Kawase Hasui\n3,N/A,Unknown\n4,N/A,Unknown\n5,Carp,\n")
    results = pipeline.run(pipeline.stages(task))
    assert [(*link[:2], link.match, link.ask) for link in links(task, results)] == [("1", "2", False, 1)]
    reasons = without_candidates(task, results)
    assert reasons.keys() == {"3", "4", "5"} and "say nothing" in reasons["3"] and "shares" in reasons["5"]


def test_each_link_says_why_its_terms_match():
    left = "id,title,author,year\n1,Proc. on bread maker recipies,M. Faraday,1851\n"
    right = 'id,title,author,year\n2,Proceedings on breadmaker recipes,"Faraday, Michael",1852\n'
    task = of_text(left, right)
    cells = [dict(zip(table.columns, table.rows[0], strict=True)) for table in (task.left, task.other)]
    (link,) = run(task)
    assert {(cells[0][a][i:j], cells[1][b][k:n], why) for a, i, j, b, k, n, why in link.evidence} == {
        ("Proc", "Proceedings", "abbreviation"),
        ("on", "on", "equal"),
        ("bread", "breadmaker", "equal"),
        ("maker", "breadmaker", "equal"),
        ("recipies", "recipes", "close_string"),
        ("M", "Michael", "abbreviation"),
        ("Faraday", "Faraday", "equal"),
        ("1851", "1852", "close_number"),
    }


def test_the_protocol_draws_the_papers_samples_and_scores_them(library):
    task = Task(library.table(a=range(80), b=range(30)))
    truth = library.truth(task)
    similar, drawn, twice = (draw(task, truth, *how) for how in [("similarity", 5), ("random", 5), ("similarity", 10)])
    assert (similar.true.sum(), len(similar.true), drawn.true.sum(), len(drawn.true)) == (30, 180, 30, 180)
    assert sorted(similar.cosine[~similar.true]) == sorted(twice.cosine[~twice.true])[150:]
    assert {*zip(*drawn[:2], strict=True)} < {*zip(*twice[:2], strict=True)}
    found = max_f(task, truth, k=5)
    assert found["crf-svm"].max_f >= found["tf-idf"].max_f > 0.8
    assert b"tf-idf" in plot(found)
