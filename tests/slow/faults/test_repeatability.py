"""Catalogues of more than one chunk, linked by four processes, and then shuffled and linked by one with one thread."""

import pytest

from linkage_core.pipeline import RECORDS_PER_CHUNK
from tests.slow.faults.catalogues import in_one_language, in_two_languages, shuffled
from tests.slow.faults.conftest import temporary_home
from tests.slow.faults.rig import Rig

RECORDS = RECORDS_PER_CHUNK + 100
ONE = ("LINKSERVER_WORKERS", "LINKSERVER_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def duplicates_without_ids():
    left, right = in_one_language(RECORDS - 200, 200)
    lines = left.splitlines(keepends=True) + right.splitlines(keepends=True)[1:] + left.splitlines(keepends=True)[1:9]
    return ["".join(line.partition(",")[2] for line in lines)]


CASES = {
    "one language": in_one_language(RECORDS, 200),
    "duplicates without ids": duplicates_without_ids(),
    "two languages": in_two_languages(RECORDS, 60),
}


@pytest.fixture(scope="module")
def alone(rig):
    with temporary_home() as home:
        (home / "programs").symlink_to(rig.folders.programs)
        with Rig(home, **dict.fromkeys(ONE, "1"), LINKSERVER_FROZEN_SECONDS="") as running:
            yield running


@pytest.mark.parametrize("case", CASES)
def test_neither_row_order_nor_the_number_of_workers_changes_a_result(rig, alone, case):
    def start(server, files):
        datasets = [server.api.upload(text)["id"] for text in files]
        return server.api.post("linkages/", **dict(zip(("left", "right"), datasets, strict=False))).json()

    started = {rig: start(rig, CASES[case]), alone: start(alone, map(shuffled, CASES[case]))}
    results = []
    for server, linkage in started.items():
        assert server.api.wait(linkage["job"])["status"] == "succeeded"
        clusters = list(server.api.rows("clusters/", linkage=linkage["id"])) if linkage["right"] is None else None
        results.append((server.outcome(linkage["id"]), clusters))
    assert any(match for *_, match, _, _ in results[0][0])
    assert results[0] == results[1]

    verdicts = [(*link[:2], "accept" if link[4] else "reject") for link in results[0][0][:12]]
    for (server, linkage), order in zip(started.items(), (verdicts, verdicts[::-1]), strict=True):
        for verdict in order:
            assert server.api.decide(linkage["id"], *verdict).status_code == 201
    for server in started:
        server.wait_until_idle()
    learned = [server.outcome(linkage["id"]) for server, linkage in started.items()]
    assert learned[0] != results[0][0]
    assert learned[0] == learned[1]
