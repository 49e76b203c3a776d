"""A server that lasts as long as a benchmark, and a visitor to it without a browser."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests

from tests.linkserver.serving import Server


@contextmanager
def fresh_server() -> Iterator[tuple[Server, str]]:
    """And a token of its administrator's."""
    with tempfile.TemporaryDirectory(prefix="linkserver-") as home, Server(Path(home)) as server:
        yield server, server.command("token", "admin").stdout.strip()


class Visitor:
    """Signed in to the pages and holding a token. Any answer but a success raises."""

    def __init__(self, server: Server, token: str) -> None:
        self.url, self.session = server.url, requests.Session()
        self.session.headers["Authorization"] = f"Token {token}"
        self.post(self.get("/admin/login/").url, username="admin", password=server.password)

    def get(self, address: str, **params: Any) -> requests.Response:
        return self._ask("GET", address, params=params)

    def post(self, address: str, files: dict[str, Any] | None = None, **fields: Any) -> requests.Response:
        headers = {"X-CSRFToken": self.session.cookies["linkserver_csrf"]}
        return self._ask("POST", address, data=fields, files=files, headers=headers)

    def _ask(self, method: str, address: str, **parts: Any) -> requests.Response:
        answer = self.session.request(method, self.url + address.removeprefix(self.url), **parts)
        answer.raise_for_status()
        return answer
