"""What takes a user more than one request."""

import json
import re
import shutil
import tempfile
from pathlib import Path

from benchmarks.features.scene import Scene, fields
from benchmarks.measuring import rows
from tests.linkserver.serving import Server, eventually

TIMES = 20  # for what is done to one record at a time


def preview(scene: Scene, name: str) -> str:
    address = scene.post("/admin/datasets/dataset/add/", {"file": name}).url
    eventually(lambda: 'name="confirm"' in scene.get(address).text)
    return address


def update_on_page(scene: Scene) -> None:
    dataset = scene.dataset("records.csv", "updated on the page")
    scene.work(f"/admin/dataset/{dataset}/update/", {"file": "newer"})
    *_, reimport = scene.api.rows("reimports/")
    scene.work(scene.get(f"/admin/update/{reimport['id']}/").url, apply="")


def update_over_rest(scene: Scene) -> None:
    dataset = scene.dataset("records.csv", "updated over REST")
    reimport = scene.work("/api/v1/reimports/", {"file": "newer"}, dataset=dataset).json()
    scene.work(f"/api/v1/reimports/{reimport['id']}/apply/")


def decide_on_page(scene: Scene) -> None:
    """As the review page's script: it asks for a record's sheet, and decides on its first candidate."""
    shown: dict[str, str] = {}
    for _ in range(TIMES):
        move = f"/admin/review/{scene.duplicates}/move/?order=likely"
        sheet = scene.post(move, passed=shown.get("record", ""), more=1).json()["sheet"]
        shown = dict(reversed(re.findall(r'data-(record|address|seen|partner)="([^"]*)"', sheet)))
        scene.post(shown["address"].replace("&amp;", "&"), verdict="accept", right=shown["partner"], seen=shown["seen"])


def decide_over_rest(scene: Scene) -> None:
    for left, right in scene.inputs.truth[-TIMES:]:
        scene.post("/api/v1/decisions/", linkage=scene.duplicates, left_id=left, right_id=right, verdict="accept")


def check_sample(scene: Scene) -> None:
    page = scene.post(scene.get(f"/admin/linkage/{scene.duplicates}/bulk/").url, threshold=90, sample_size=50)
    while page.url.endswith("/sample/"):
        page = scene.post(page.url, **fields(page))


def accept_rest(scene: Scene) -> None:
    page = scene.get(f"/admin/linkage/{scene.duplicates}/bulk/")
    scene.work(page.url, **fields(page))


def undo_batch(scene: Scene) -> None:
    page = scene.get(f"/admin/linkage/{scene.duplicates}/bulk/")
    batch = re.search(r"batch=([\w-]+)", page.text)[1]
    scene.work(f"{page.url}undo/?batch={batch}", sure="")


def regroup(scene: Scene) -> None:
    listed = scene.get(f"/admin/linkage/{scene.duplicates}/clusters/")
    records = re.findall(r'name="record" value="(\d+)"', listed.text)[:2]
    question = scene.get(f"{listed.url}merge/", record=records)
    merged = scene.post(question.url, **fields(question))
    split = scene.post(merged.url, seen=fields(merged)["seen"], record=records[0])
    scene.post(f"{listed.url}undo/", regrouping=fields(split)["regrouping"])


def queries(scene: Scene, name: str, count: int) -> list[dict[str, str]]:
    with scene.untimed():
        return [{key: row[key] for key in ("title", "artist", "date")} for row in rows(scene.file(name))[:count]]


def match(scene: Scene, asking: str, stored: str, count: int = TIMES) -> None:
    for record in queries(scene, asking, count):
        scene.api.post(f"datasets/{scene.dataset(stored)}/match/", records=[record]).raise_for_status()


def align(scene: Scene) -> None:
    for left, right in zip(*(queries(scene, name, TIMES) for name in ("ja.csv", "en.csv")), strict=True):
        scene.api.post("align/", left=left, right=right).raise_for_status()


def reconcile(scene: Scene) -> None:
    batch = {
        f"q{at}": {"query": record.pop("title"), "properties": [{"pid": pid, "v": v} for pid, v in record.items()]}
        for at, record in enumerate(queries(scene, "ja.csv", TIMES))
    }
    scene.post(scene.address("en.csv"), queries=json.dumps(batch))


def vectors_on_page(scene: Scene) -> None:
    for language in "ja", "en":
        scene.post("/admin/embeddings/corpus/add/", {"file": f"corpus {language}"})
        form = scene.get("/admin/embeddings/vectors/add/")
        scene.work(form.url, **fields(form) | {"corpora": scene.newest("corpus")})


def mapping_on_page(scene: Scene) -> None:
    english = scene.newest("vectors")
    texts = {"sentences": "corpus ja", "translations": "corpus en"}
    scene.work("/admin/embeddings/mapping/add/", texts, source=english - 1, target=english)


def vectors_by_command(scene: Scene) -> None:
    for language in "ja", "en":
        scene.command("vectors", scene.file(f"corpus {language}"), "--out", scene.out.with_name(f"{language}.bin"))


def mapping_by_command(scene: Scene) -> None:
    texts = scene.file("corpus ja"), scene.file("corpus en")
    scene.command("mapping", scene.file("ja.bin"), scene.file("en.bin"), "--sentences", *texts, "--out", scene.out)


def empty_lists(scene: Scene) -> None:
    for model in "glossaryterm", "artist":
        everything = {"action": "delete_selected", "select_across": 1, "index": 0, "_selected_action": 0}
        scene.post(f"/admin/vocabulary/{model}/", sure="", **everything)


def delete(scene: Scene, on_page: bool) -> None:
    names = "records.csv", f"deleted {on_page}"
    scene.linked(*names)
    if on_page:
        scene.post(scene.get(f"/admin/datasets/dataset/{scene.dataset(*names)}/delete/").url, confirm=0)
    else:
        scene.api.delete(f"datasets/{scene.dataset(*names)}/?confirm=0").raise_for_status()


def restore(scene: Scene) -> None:
    """Into a new home, which `serve` then finds."""
    scene.restored = Server(Path(tempfile.mkdtemp(prefix="linkserver-")))
    scene.restored.command("restore", scene.file("backup.zip")).check_returncode()


def serve(scene: Scene) -> None:
    scene.restored.__enter__()
    with scene.untimed():
        scene.restored.__exit__()
        shutil.rmtree(scene.restored.home)
