"""Eight clients that never stop deciding, and remember what the server acknowledged."""

import random
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import requests

from tests.linkserver.serving import eventually

CLIENTS = 8
STATUSES = {"accept": "accepted", "reject": "rejected", "related": "related", "undo": "proposed"}


class Reviewers:
    def __init__(self, api, linkage):
        self.api, self.linkage = api, linkage
        self.acknowledged = [[] for _ in range(CLIENTS)]
        self.refusals = []
        self._over = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(CLIENTS)
        self._clients = [self._pool.submit(self._decide, client) for client in range(CLIENTS)]
        return self

    def __exit__(self, *_):
        self._over.set()
        self._pool.shutdown()
        for client in self._clients:
            client.result()

    def each_decides_again(self):
        before = [len(own) for own in self.acknowledged]
        eventually(lambda: all(len(own) > count for own, count in zip(self.acknowledged, before, strict=True)))

    def check(self):
        stored, links = {row["id"]: row for row in self._stored()}, self.api.links(self.linkage)
        for own in self.acknowledged:
            assert [stored.get(decision["id"]) for decision in own] == own
        # A decision may be saved though its answer was lost, so the latest is the history's and not the client's.
        latest = {(row["left_id"], row["right_id"]): row["verdict"] for _, row in sorted(stored.items())}
        for pair, verdict in latest.items():
            link = links.get(pair, {"status": "proposed"})
            assert link["status"] == STATUSES[verdict]
            assert verdict == "undo" or link["match"] == (verdict == "accept")

    def _stored(self):
        return self.api.rows("decisions/", linkage=self.linkage)

    def _decide(self, client):
        """On few records, so that the clients meet on the same ones."""
        chance = random.Random(client)
        while not self._over.wait(chance.uniform(0.2, 1)):
            pair, verdict = (f"a{chance.randrange(10)}", f"b{chance.randrange(10)}"), chance.choice([*STATUSES])
            try:
                answer = self.api.decide(self.linkage, *pair, verdict, note=uuid.uuid4().hex)
            except requests.RequestException as error:
                self.refusals.append(error)
            else:
                if answer.status_code == 201:
                    self.acknowledged[client].append(answer.json())
                else:
                    self.refusals.append(answer.text)
