"""A server, and what the features need to find on it. Making that ready is not timed."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import requests

from benchmarks.features.inputs import Inputs
from benchmarks.measuring import seconds
from benchmarks.visiting import Visitor
from linkage_core import link
from tests.linkserver.serving import ROOT, Client, Server, eventually

SAMPLE = ROOT / "linkserver/dashboard/sample"


def once(make: Callable[..., Any]) -> Callable[..., Any]:
    """It is made when a feature first needs it, with the clock stopped."""

    @cache
    def made(scene: "Scene", *names: str) -> Any:
        with scene.untimed():
            return make(scene, *names)

    return made


def fields(page: requests.Response) -> dict[str, str]:
    """The first value that the page has for each name."""
    return dict(reversed(re.findall(r'name="(\w+)" value="([^"]*)"', page.text)))


class Scene:
    def __init__(self, server: Server, api: Client, data: Path, size: int, folder: Path) -> None:
        self.server, self.api, self.visitor = server, api, Visitor(server, api)
        self.get, self.inputs, self.out, self.spared = self.visitor.get, Inputs(data, size, folder), folder / "out", 0.0

    def seconds(self, way: Callable[["Scene"], object]) -> float:
        self.spared = 0.0
        taken = seconds(lambda: way(self)) - self.spared
        self.settle()
        return taken

    @contextmanager
    def untimed(self) -> Iterator[None]:
        start, spared = time.perf_counter(), self.spared
        yield
        self.spared = spared + time.perf_counter() - start

    def settle(self) -> None:
        """A refit that awaits a pause in the decisions is called off, and anything that has begun may end."""
        for job in self.api.rows("jobs/", status="queued", kind="refit"):
            self.api.post(f"jobs/{job['id']}/cancel/")
        eventually(lambda: not any(any(self.api.rows("jobs/", status=status)) for status in ("queued", "running")))

    def warm_up(self) -> None:
        """Each worker, and this process, load their libraries."""
        for files in ["en.csv"], ["ja.csv", "en.csv"]:
            link(*(SAMPLE / name for name in files))
            keys = [self.api.upload((SAMPLE / name).read_bytes())["id"] for name in files]
            for _ in range(4):
                self.api.post("linkages/", **dict(zip(("left", "right"), keys, strict=False)))
        self.settle()

    @once
    def file(self, name: str) -> Path:
        return self.inputs[name]

    def post(self, address: str, files: dict[str, str] | None = None, **values: Any) -> requests.Response:
        """To a page or an endpoint, with the inputs that `files` names."""
        sent = {field: (name, self.file(name).read_bytes()) for field, name in (files or {}).items()}
        answer = self.visitor.post(address, sent, **values)
        assert "errornote" not in answer.text, f"{address} refused"
        return answer

    def work(self, address: str, files: dict[str, str] | None = None, **values: Any) -> requests.Response:
        """The same for what starts a job, until that has succeeded."""
        answer = self.post(address, files, **values)
        if answer.status_code == 202:
            job = answer.json().get("job", answer.json()["id"])
        else:
            job = re.search(r"/jobs/job/(\d+)/", " ".join(step.url for step in [*answer.history, answer]))[1]
        assert (ended := self.api.wait(job))["status"] == "succeeded", ended
        return answer

    def command(self, *arguments: object) -> None:
        assert (done := self.server.command(*arguments)).returncode == 0, done.stderr

    def newest(self, model: str) -> int:
        """The id of a row that only the pages show."""
        with self.untimed():
            return max(map(int, re.findall(rf"/{model}/(\d+)/change/", self.get(f"/admin/embeddings/{model}/").text)))

    @once
    def dataset(self, name: str, copy: str = "") -> int:
        """A feature that changes it names a `copy` of its own."""
        return self.work("/api/v1/datasets/", {"file": name}, name=name).json()["id"]

    @once
    def linked(self, *names: str) -> int:
        return self.api.link(self.dataset(*names))

    @property
    def duplicates(self) -> int:
        """The linkage on which people decide."""
        return self.linked("records.csv", "decided")

    @once
    def address(self, name: str) -> str:
        """OpenRefine's."""
        return re.search(r"/reconcile/\w+", self.post("/admin/tokens/openrefine/", dataset=self.dataset(name)).text)[0]
