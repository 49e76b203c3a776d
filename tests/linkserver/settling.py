"""Collections with more likely links than a sample holds, and with clusters."""

import random

from django.db import connection
from django.test.utils import CaptureQueriesContext

from linkserver.linking.models import Linkage
from linkserver.linking.selectors import active_runs
from tests.linkserver.serving import eventually


def titles(count):
    chance = random.Random(0)
    return [" ".join("".join(chance.choices("abcdefghijklmnop", k=7)) for _ in range(4)) for _ in range(count)]


def twins(api, count=60):
    """A linkage in which a0 is b0, a1 is b1, and so on."""
    files = ("id,title\n" + "".join(f"{side}{at},{title}\n" for at, title in enumerate(titles(count))) for side in "ab")
    return Linkage.objects.get(pk=api.link(*(api.upload(file)["id"] for file in files)))


def triplets(api, count=20):
    """A deduplication in which a0, b0 and c0 are a cluster, and so on."""
    rows = "".join(f"{copy}{at},{title}\n" for at, title in enumerate(titles(count)) for copy in "abc")
    return Linkage.objects.get(pk=api.link(api.upload(f"id,title\n{rows}")["id"]))


def rerun(api, linkage):
    """Without the pause that a refit waits for."""
    from linkserver.jobs.models import Job

    Job.objects.filter(pk__in=active_runs(linkage).values("job")).update(not_before=None)
    api.patch(f"linkages/{linkage.pk}/", top=10)
    eventually(lambda: not active_runs(linkage).exists())
    linkage.refresh_from_db()


def queries(pages, address):
    with CaptureQueriesContext(connection) as made:
        assert pages.get(address).status_code == 200
    return len(made)
