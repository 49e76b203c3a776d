import random

from linkage_core.methods.amending import FEWEST_RECORDS
from linkserver.blobs.models import Blob
from linkserver.datasets.stored_tables import load_table
from linkserver.linking.models import Linkage
from tests.linkserver.reimports.test_reimports import apply, compare, settle


def as_file(titles):
    return "id,title\n" + "".join(f"{id_},{title}\n" for id_, title in titles.items())


def test_newer_exports_of_a_large_dataset_compare_only_what_changed(api):
    draw = random.Random(0)
    words = ["".join(draw.choices("bdfgklmnprstaeiou", k=7)) for _ in range(5000)]
    theirs = {f"b{at}": " ".join(draw.sample(words, 4)) for at in range(FEWEST_RECORDS)}
    ours = {f"a{at}": theirs[f"b{at}"] for at in range(40)} | {"late": "plum garden at kameido"}
    linkage = Linkage.objects.get(pk=api.link(*(api.upload(as_file(side))["id"] for side in (ours, theirs))))
    first, loaded = linkage.run, load_table(linkage.right, linkage.right.records.current())
    api.decide(linkage.pk, "a5", "b5", "reject")

    def take_in(titles):
        apply(api, compare(api, linkage.right_id, as_file(titles)))
        settle(linkage)
        linkage.refresh_from_db()
        return {pair for pair, link in api.links(linkage.pk).items() if link["match"]}

    def starts(left, right):
        score = linkage.run.scores.get(left__source_id=left, right__source_id=right)
        return [term.right_start for term in score.aligned_terms(Linkage.objects.get(pk=linkage.pk))]

    newer = theirs | {"b1": f"the {theirs['b1']}", "b2": "something else", "added": ours["late"]}
    del newer["b3"]
    unchanged = {(f"a{at}", f"b{at}") for at in range(40) if at not in (2, 3, 5)}
    assert take_in(newer) == unchanged | {("late", "added")}
    assert linkage.run.features_job == first.job and "align" not in linkage.run.job.stages
    assert starts("a1", "b1") == [4, 12, 20, 28] and starts("a0", "b0") == [0, 8, 16, 24]
    records = linkage.right.records.current()
    patched, whole = load_table(linkage.right, records, loaded), load_table(linkage.right, records)
    assert patched.table == whole.table and patched.keys_by_id() == whole.keys_by_id()

    api.decide(linkage.pk, "a6", "b6", "reject")
    api.wait(api.post("jobs/", kind="run", linkage=linkage.pk).json()["id"])
    assert take_in(theirs) == unchanged - {("a6", "b6")} | {("a2", "b2"), ("a3", "b3")}
    assert starts("a1", "b1") == [0, 8, 16, 24]

    take_in({id_: title.upper() for id_, title in theirs.items()})
    assert linkage.run.features_job == linkage.run.job
    with_outputs = Blob.objects.filter(chunk__job__arguments__linkage=linkage.pk).values_list("chunk__job", flat=True)
    assert set(with_outputs) == {linkage.run.job_id}
