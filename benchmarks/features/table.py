"""Each feature, and the way to it through each interface. Some go on from those just above them."""

from collections.abc import Callable
from typing import NamedTuple

from benchmarks.features import steps
from benchmarks.features.inputs import FORMATS, LABELS
from benchmarks.features.scene import Scene
from benchmarks.features.steps import TIMES
from linkage_core import link, read
from linkage_core.methods import METHODS
from linkserver.exports import choices

INTERFACES = ("Page", "REST", "Command line", "Python")
WITHIN, ACROSS = ("records.csv",), ("ja.csv", "en.csv")
LIKELY = 0.2  # from which a download holds proposals

Way = Callable[[Scene], object] | None


class Ways(NamedTuple):
    page: Way = None
    rest: Way = None
    command: Way = None
    python: Way = None


def importing(name: str) -> Ways:
    return Ways(
        lambda s: s.work(steps.preview(s, name), name=name, confirm=""),
        lambda s: s.work("/api/v1/datasets/", {"file": name}, name=name),
        python=lambda s: read(s.file(name)),
    )


def linking(files: tuple[str, ...], method: str = "auto", **more: str) -> Ways:
    """`more` are further files, of which the server has its own."""

    def start(s: Scene, address: str) -> None:
        s.work(address, method=method, **dict(zip(("left", "right"), map(s.dataset, files), strict=False)))

    def command(s: Scene) -> None:
        options = (f"--{option}={s.file(name)}" for option, name in more.items())
        s.command("link", *map(s.file, files), "--method", method, *options, "--out", s.out)

    return Ways(
        lambda s: start(s, "/admin/linking/linkage/add/"),
        lambda s: start(s, "/api/v1/linkages/"),
        command,
        lambda s: link(*map(s.file, files), method=method, **{option: s.file(name) for option, name in more.items()}),
    )


def downloading(form: str) -> Ways:
    return Ways(
        lambda s: s.get(f"/admin/linkage/{s.duplicates}/download/", format=form, min_probability=LIKELY),
        lambda s: s.get(f"/api/v1/linkages/{s.duplicates}/export/", format=form, min_probability=LIKELY),
        lambda s: s.command("export", form, f"--linkage={s.duplicates}", f"--min-probability={LIKELY}", "--out", s.out),
    )


def evaluating(records: str, truth: str, measure: str, option: str) -> Ways:
    def start(s: Scene, address: str, **asked: str) -> None:
        linkage = s.linked(records, "decided")
        s.work(address.format(linkage), {"truth": truth}, linkage=linkage, methods="auto", **asked)

    return Ways(
        lambda s: start(s, "/admin/linkage/{}/evaluations/", measure=measure),
        lambda s: start(s, "/api/v1/jobs/", kind=f"evaluate-{measure}"),
        lambda s: s.command("evaluate", s.file(records), "--truth", s.file(truth), option),
    )


def matching(name: str, asking: str, stored: str) -> dict[str, Ways]:
    return {
        f"Match a first record, {name}": Ways(rest=lambda s: steps.match(s, asking, stored, 1)),
        f"Match {TIMES} more, {name}": Ways(rest=lambda s: steps.match(s, asking, stored)),
    }


FEATURES = {
    "Preview CSV": Ways(lambda s: steps.preview(s, "CSV")),
    **{f"Import {name}": importing(name) for name in FORMATS},
    "Import pictures": Ways(lambda s: s.work(f"/admin/dataset/{s.dataset(*WITHIN)}/pictures/", {"file": "pictures"})),
    "Update from a newer export": Ways(steps.update_on_page, steps.update_over_rest),
    "Search for a reading": Ways(
        lambda s: s.get(f"/admin/datasets/dataset/{s.dataset('ja.csv')}/change/", q="kanagawa"),
        lambda s: s.get("/api/v1/records/", dataset=s.dataset("ja.csv"), q="kanagawa"),
    ),
    **{f"Deduplicate, `{method}`": linking(WITHIN, method) for method in METHODS if method != "encoder"},
    **{f"Link two languages, `{method}`": linking(ACROSS, method) for method in ("auto", "embedding", "translation")},
    f"Deduplicate with {LABELS} labels": linking(WITHIN, labels="labels")._replace(page=None, rest=None),
    f"Decide {TIMES} times": Ways(steps.decide_on_page, steps.decide_over_rest),
    "Read every match": Ways(rest=lambda s: list(s.api.rows("links/", linkage=s.duplicates, match=True))),
    "List clusters": Ways(
        lambda s: s.get(f"/admin/linkage/{s.duplicates}/clusters/"),
        lambda s: s.get("/api/v1/clusters/", linkage=s.duplicates),
    ),
    "Clusters: merge, split and undo": Ways(steps.regroup),
    "Bulk: check a sample of 50": Ways(steps.check_sample),
    "Bulk: accept the rest": Ways(steps.accept_rest),
    "Run again, with those decisions": Ways(
        lambda s: s.work(f"/admin/linking/linkage/{s.duplicates}/change/"),
        lambda s: s.work("/api/v1/jobs/", kind="run", linkage=s.duplicates),
    ),
    "Contradictions": Ways(lambda s: s.get(f"/admin/linkage/{s.duplicates}/contradictions/")),
    **{f"Download `{form}`": downloading(form) for form in choices.FORMATS},
    "Bulk: undo": Ways(steps.undo_batch),
    "Import decisions": Ways(
        lambda s: s.post(f"/admin/linkage/{s.duplicates}/import/", {"file": "decisions Aoki"}),
        lambda s: s.post("/api/v1/decisions/import/", {"file": "decisions Baba"}, linkage=s.duplicates),
        lambda s: s.command("take-in", "decisions", s.file("decisions Chiba"), "--linkage", s.duplicates),
    ),
    "Evaluate `auto`": evaluating("records.csv", "truth.csv", "ranking", "--method=auto"),
    "Evaluate by max-F, a tenth of the records": evaluating("tenth records", "tenth truth", "max-f", "--max-f"),
    **matching("in one language", "records.csv", "records.csv"),
    **matching("Japanese to English", "ja.csv", "en.csv"),
    **matching("English to Japanese", "en.csv", "ja.csv"),
    f"Match {TIMES} for OpenRefine": Ways(rest=steps.reconcile),
    f"Align {TIMES} pairs": Ways(rest=steps.align),
    "Alignments: import": Ways(
        lambda s: s.post("/admin/training/annotatedalignment/add/", {"file": "alignments"}),
        lambda s: s.post("/api/v1/alignments/import/", {"file": "alignments"}),
        lambda s: s.command("take-in", "alignments", s.file("alignments")),
    ),
    "Alignments: export": Ways(
        lambda s: s.get("/admin/training/annotatedalignment/export/"),
        lambda s: s.get("/api/v1/alignments/export/"),
        lambda s: s.command("export", "alignments", "--out", s.out),
    ),
    "Alignments: train and test a model": Ways(
        lambda s: s.work("/admin/training/trainedmodel/add/", crosses_languages=True),
        lambda s: s.work("/api/v1/jobs/", kind="train-crf", name="prints", crosses_languages=True),
    ),
    "Word vectors: train two sets": Ways(steps.vectors_on_page, command=steps.vectors_by_command),
    "Word vectors: fit a mapping": Ways(steps.mapping_on_page, command=steps.mapping_by_command),
    "Lists: upload a glossary": Ways(lambda s: s.post("/admin/vocabulary/glossaryterm/upload/", {"file": "glossary"})),
    "Lists: upload artists": Ways(lambda s: s.post("/admin/vocabulary/artist/upload/", {"file": "artists"})),
    "Lists: link two languages": linking(ACROSS, glossary="glossary", artists="artists"),
    "Lists: delete both": Ways(steps.empty_lists),
    "Delete a dataset and its linkage": Ways(lambda s: steps.delete(s, True), lambda s: steps.delete(s, False)),
    "Backup: of all the above": Ways(
        lambda s: s.get("/admin/backups/download/"),
        command=lambda s: s.command("backup", s.out.with_name("backup.zip")),
    ),
    "Backup: restore": Ways(command=steps.restore),
    "Backup: `serve` it": Ways(command=steps.serve),
    "`--help`": Ways(command=lambda s: s.command("--help")),
}
