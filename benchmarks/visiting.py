"""A visitor to a server, without a browser."""

from typing import Any

import requests

from tests.linkserver.serving import Client, Server


class Visitor:
    """Signed in to the pages and holding a token. Any answer but a success raises."""

    def __init__(self, server: Server, api: Client) -> None:
        self.url, self.session = server.url, requests.Session()
        self.session.headers.update(api.headers)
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
