"""What every method promises, whichever way it compares records."""

import io
import json
import random
from dataclasses import replace

import numpy as np
import pytest

from linkage_core import pipeline
from linkage_core.embeddings import encoder
from linkage_core.links import links
from linkage_core.methods import METHODS
from linkage_core.tables import read_table
from linkage_core.task import Settings, Task

SMALL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
JAPANESE = """id,title,series,artist,date
j1,雪の橋,名所江戸百景,歌川広重,安政4年
j2,猫と金魚,,歌川国芳,天保10年
j3,富士山と海,冨嶽三十六景,葛飾北斎,天保2年
j4,夜の雨,東海道五十三次,歌川広重,天保4年
j5,桜と月,,月岡芳年,明治20年
j6,無題,,,
"""
ENGLISH = """id,title,series,artist,date
e1,Bridge in the Snow,One Hundred Famous Views of Edo,Utagawa Hiroshige,1857
e2,Cat and Goldfish,,Utagawa Kuniyoshi,c. 1839
e3,Mount Fuji and the Sea,Thirty-six Views of Mount Fuji,Katsushika Hokusai,ca. 1830-32
e4,Night Rain,Fifty-three Stations of the Tokaido,Utagawa Hiroshige,1833
e5,Cherry Blossoms and Moon,,Tsukioka Yoshitoshi,1887
e6,Untitled,,,
e7,An Actor Holding a Sword,,Toshusai Sharaku,1794
e8,Morning Rain at a Temple,,Kawase Hasui,1930
"""
OTHER_ENGLISH = """id,title,series,artist,date
o1,The Bridge in Snow,One Hundred Famous Views of Edo,Utagawa Hiroshige,1857
o2,A Cat and Goldfish,,Kuniyoshi Utagawa,1839
o3,Mount Fuji and Sea,Thirty-six Views of Mount Fuji,Katsushika Hokusai,1831
o4,Rain at Night,Fifty-three Stations of the Tokaido,Utagawa Hiroshige,c. 1833
o5,Moon and Cherry Blossoms,,Tsukioka Yoshitoshi,1887
o6,Untitled,,,
"""
CASES = {
    "japanese-english": (JAPANESE, ENGLISH),
    "english-japanese": (ENGLISH, JAPANESE),
    "one-language": (OTHER_ENGLISH, ENGLISH),
    "deduplication": (ENGLISH + OTHER_ENGLISH.partition("\n")[2], None),
}


@pytest.fixture(params=CASES)
def files(request):
    return CASES[request.param]


@pytest.fixture(params=METHODS)
def task(request, files):
    if request.param == "encoder" and not encoder.is_installed():
        pytest.skip("needs: pip install '.[encoder]'")
    return task_of(files, Settings(request.param, encoder=SMALL_MODEL if request.param == "encoder" else None))


def task_of(files, settings):
    return Task(*(text and read_table(text.encode()) for text in files), settings=settings)


def run(task):
    return list(links(task, pipeline.run(pipeline.stages(task))))


def pair(task, left, right):
    """Two records by the number in their ids."""
    return f"{task.left.ids[0][0]}{left}", f"{task.other.ids[-1][0]}{right}"


def test_each_record_finds_its_partner_first(task):
    if task.settings.method == "crf-svm" and task.crosses_languages:
        pytest.skip("the CRF paper compares within one language")
    firsts = {link[:2] for link in run(task) if link.rank == 1}
    assert firsts >= {pair(task, number, number) for number in range(1, 6)}


def test_the_list_is_well_formed(task):
    found = run(task)
    assert len({link[:2] for link in found}) == len(found)
    assert found == sorted(found, key=lambda link: (link.left_id, link.rank))
    asks = sorted(link.ask for link in found if link.ask)
    assert asks == list(range(1, len(asks) + 1))
    for before, link in zip([None, *found], found, strict=False):
        assert 0 <= link.probability <= 1
        assert not task.deduplicates or link.left_id < link.right_id
        if before and before.left_id == link.left_id:
            assert link.rank > before.rank and link.probability <= before.probability
        else:
            assert link.rank == 1


def test_row_order_changes_nothing(task, files):
    def shuffled(text):
        header, *rows = text.splitlines()
        random.Random(1).shuffle(rows)
        return "\n".join([header, *rows])

    assert run(task_of([text and shuffled(text) for text in files], task.settings)) == run(task)


def test_a_labelled_pair_keeps_its_label_and_is_not_asked(task):
    labels = {pair(task, 1, 1): False, pair(task, 2, 5): True}
    found = {link[:2]: link for link in run(replace(task, labels=labels))}
    assert {ids: (found[ids].match, found[ids].ask) for ids in labels} == {
        ids: (it, None) for ids, it in labels.items()
    }


def test_a_record_without_a_partner_gets_no_match(task):
    alone = pair(task, 3, 3)[0]
    assert not [link for link in run(replace(task, no_partner={alone})) if link.match and alone in link[:2]]


def test_values_that_say_nothing_make_no_match(task):
    assert pair(task, 6, 6) not in {link[:2] for link in run(task) if link.match}


def test_top_limits_all_but_matches_and_questions(task):
    found = run(replace(task, settings=replace(task.settings, top=1)))
    assert all(link.rank == 1 or link.match or link.ask for link in found)


def test_evidence_points_into_the_users_own_text(task):
    found = run(task)
    for link in found:
        for terms in link.evidence:
            for table, id_, (column, start, end) in (
                (task.left, link.left_id, terms[:3]),
                (task.other, link.right_id, terms[3:6]),
            ):
                assert 0 <= start < end <= len(table.rows[table.ids.index(id_)][table.columns.index(column)])
    assert all(link.evidence for link in found if link.match)
    json.dumps(found)


def test_each_stage_may_run_in_another_process_from_stored_arrays(task):
    results = {}
    for at in range(len(pipeline.stages(task))):
        stage = pipeline.stages(replace(task))[at]
        stored = io.BytesIO()
        np.savez(stored, **pipeline.run([stage], results)[stage.name])
        stored.seek(0)
        results[stage.name] = dict(np.load(stored, allow_pickle=False))
    assert list(links(task, results)) == run(task)


def test_one_record_on_each_side_is_enough(task, files):
    smallest = [text and "\n".join(text.splitlines()[:2]) for text in files]
    assert len(run(task_of(smallest, task.settings))) <= (0 if task.deduplicates else 1)
