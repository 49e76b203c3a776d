"""A row of every kind, with markup wherever a user can write."""

import csv
import io
import json
import re
import uuid
import zipfile
from urllib.parse import urlencode

from django.contrib.contenttypes.models import ContentType
from PIL import Image

from linkserver.accounts.services import create_token
from linkserver.blobs.storage import store
from linkserver.bulk.services import SAMPLE_SIZES, draw_sample
from linkserver.datasets.models import Dataset, Upload
from linkserver.datasets.pictures.services import add_pictures
from linkserver.datasets.uploading import discard_upload, upload_file
from linkserver.decisions.models import Decision
from linkserver.embeddings.models import Corpus, Mapping, Vectors
from linkserver.evaluation.models import Evaluation
from linkserver.jobs.models import ACTIVE, Job
from linkserver.linking.models import Linkage
from linkserver.reconcile.services import create_token as create_address
from linkserver.reimports.models import Reimport
from linkserver.training.models import AnnotatedAlignment, TrainedModel
from linkserver.vocabulary.models import Artist, GlossaryTerm
from tests.linkserver.serving import eventually, file

LIST_WITH_ACTIONS = r"admin/vocabulary/(\w+)/"
MARKUP = "'\"><script>planted</script><planted planted=1>"


def table(*titles):
    written = io.StringIO()
    rows = [
        [f"{at}{MARKUP}", f"{title} {MARKUP}", f"Hiroshige {MARKUP}", MARKUP, "javascript:planted()"]
        for at, title in enumerate(titles)
    ]
    csv.writer(written).writerows([["id", "title", "artist", MARKUP, "Image URL"], *rows])
    return written.getvalue()


def pictures():
    picture, packed = io.BytesIO(), io.BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("snow.png", picture.getvalue())
        archive.writestr(f"{MARKUP}.png", "It is no picture, so the job's log names it.")
    return packed.getvalue()


class Rows:
    def __init__(self, user, api):
        def done(answer):
            assert answer.status_code == 202, answer.text
            return api.wait(answer.json().get("job", answer.json()["id"]))["id"]

        titles = ["Night Snow at Kanbara", "Plum Garden at Kameido", "Ejiri in Suruga Province", "Moon at Magome"]
        left, right = (api.upload(table(*titles), MARKUP)["id"] for _ in range(2))
        self.user, self.api, self.dataset = user, api, Dataset.objects.get(pk=left)
        self.linkage, self.duplicates = Linkage.objects.get(pk=api.link(left, right)), api.link(left)
        self.ids = [f"{at}{MARKUP}" for at in range(3)]
        a, b, c = self.ids
        for pair, verdict in ((a, b), "accept"), ((b, c), "accept"), ((a, c), "reject"):  # a contradiction
            api.decide(self.duplicates, *pair, verdict, note=MARKUP)
        decision = Decision.objects.get(pk=api.decide(self.linkage.pk, a, a, "accept", note=MARKUP).json()["id"])
        self.record, self.link = decision.left, api.links(self.linkage.pk)[a, a]["id"]
        self.alignment = {"left": {MARKUP: f"Snow {MARKUP}"}, "right": {MARKUP: MARKUP}, "terms": [[MARKUP, MARKUP]]}
        alignment = api.post("alignments/", **self.alignment).json()["id"]
        model = done(api.post("jobs/", kind="train-crf", name=MARKUP, crosses_languages=False))
        evaluation = done(api.post("jobs/", kind="evaluate-ranking", linkage=self.linkage.pk))
        reimport = Reimport.objects.get(job=done(api.send("reimports/", table("Rain", *titles), dataset=left)))
        failed = api.upload(f"id,title\n{MARKUP},a\n{MARKUP},b\n", MARKUP)["job"]
        assert MARKUP in api.wait(failed)["error"]
        create_token(user, user, MARKUP)
        self.logged = api.wait(add_pictures(user, self.dataset, file("pictures.zip", pictures())).pk)["id"]
        upload = upload_file(user, file("a.csv", table(*titles) + f"{MARKUP},a,b,c,d\n" * 2))

        def stored(model, **fields):
            return model.objects.create(name=MARKUP, blob=store(file("a", "a")), **fields).pk

        fitted_to = {"vectors": [MARKUP, MARKUP], "orthogonal": True}
        self.keys = {
            "dataset": left,
            "other": right,
            "linkage": self.linkage.pk,
            "record": self.record.pk,
            "link": self.link,
            "job": failed,
            "decision": decision.pk,
            "user": user.pk,
            "upload": upload.pk,
            "reimport": reimport.pk,
            "change": reimport.changes.first().pk,
            "evaluation": Evaluation.objects.get(job=evaluation).pk,
            "artist": Artist.objects.create(name=MARKUP, aliases=MARKUP).pk,
            "glossaryterm": GlossaryTerm.objects.create(japanese=MARKUP, english=MARKUP).pk,
            "corpus": stored(Corpus),
            "vectors": stored(Vectors, words=1, dimensions=1),
            "mapping": stored(Mapping, fitted_to=fitted_to, pairs=1),
            "secret": create_address(user, self.dataset, MARKUP),
            "app_label": "datasets",
            "content_type": ContentType.objects.get_for_model(Dataset).pk,
            "url": "jobs/job",
        }
        self.keys |= dict.fromkeys(["annotatedalignment", "alignment"], alignment)
        self.keys |= dict.fromkeys(["trainedmodel", "model"], TrainedModel.objects.get(job=model).pk)
        eventually(lambda: not Job.objects.filter(status__in=ACTIVE, created_by=user).exists())  # the decisions' refits
        draw_sample(user, Linkage.objects.get(pk=self.linkage.pk), 50, SAMPLE_SIZES[0])
        self.keys["run"] = Linkage.objects.get(pk=self.linkage.pk).run_id

    def address(self, route, method="get"):
        """A parameter called pk, key or object_id is of the kind that the address names before it."""

        def key(found):
            kind = found[2].removesuffix("_id")
            if kind in ("pk", "key", "object"):
                kind = found[1].removesuffix("/") if route.is_page else found[1].removesuffix("s/")
            kind = kind or "dataset"  # the admin's shortcut names a content type instead
            assert kind in self.keys, f"{route.pattern} needs a row: add “{kind}” to tests/linkserver/walk/rows.py."
            return f"{found[1]}{self.duplicates if kind == 'linkage' and within else self.keys[kind]}"

        within = re.search("clusters|contradictions", route.pattern)
        address = "/" + re.sub(r"(\w+/|)<(\w+)>", key, route.pattern)
        return address + self._query(route, method, within)

    def _query(self, route, method, within):
        if route.pattern == "admin/embeddings/mapping/<object_id>/change/" and method == "post":
            return "?refine=1"
        if route.pattern.endswith("/picture/"):
            return "?name=snow.png"
        if route.pattern.endswith("/merge/"):
            return "?" + urlencode({"record": list(self.dataset.records.values_list("pk", flat=True))}, doseq=True)
        if route.pattern.endswith("/bulk/undo/"):
            return f"?batch={uuid.UUID(int=0)}"
        if route.pattern.endswith("/preview"):
            return "?" + urlencode({"id": self.ids[0]})
        if route.pattern.startswith("api/v1/"):
            linkage = self.duplicates if within else self.linkage.pk
            return f"?linkage={linkage}&dataset={self.dataset.pk}&reimport={self.keys['reimport']}"
        return ""

    def body(self, route):
        """An endpoint may read its request before its service asks for the permission, so this one is valid."""
        record = {"title": "Snow"}
        if listed := re.fullmatch(LIST_WITH_ACTIONS, route.pattern):
            return {"action": "delete_selected", "_selected_action": self.keys[listed[1]], "sure": 1}
        return {
            "api/v1/datasets/": {"file": file("a.csv", table("Snow"))},
            "api/v1/reimports/": {"file": file("a.csv", table("Snow")), "dataset": self.keys["other"]},
            "api/v1/decisions/import/": {"file": file("a.jsonl", ""), "linkage": self.linkage.pk},
            "api/v1/alignments/import/": {"file": file("a.jsonl", json.dumps(self.alignment))},
            "api/v1/linkages/": {"left": self.dataset.pk},
            "api/v1/jobs/": {"kind": "run", "linkage": self.linkage.pk},
            "api/v1/decisions/": {"link": self.link, "verdict": "reject"},
            "api/v1/alignments/": self.alignment,
            "api/v1/align/": {"left": record, "right": record},
            "api/v1/datasets/<pk>/match/": {"records": [record]},
            "admin/linkage/<linkage_id>/glossary/": {"japanese": "雪", "learned": "snow"},
            "admin/linkage/<linkage_id>/evaluations/": {"measure": "ranking", "methods": "auto"},
        }.get(route.pattern, {"name": "changed"})

    def forget(self):
        """Other tests count the lists' entries, train on every alignment and look for their own upload."""
        discard_upload(self.user, Upload.objects.get(pk=self.keys["upload"]))
        for model in Artist, GlossaryTerm, AnnotatedAlignment:
            model.objects.filter(pk=self.keys[model._meta.model_name]).delete()
