"""What a sample says of the links accepted in bulk, beside the truth, from which the sample is answered.

python -m benchmarks.bulk FOLDER_WITH_TRUTH LEFT.csv [RIGHT.csv]
"""

import os
import sys
from pathlib import Path

import django

from benchmarks.measuring import new_server, true_pairs

THRESHOLD = 90
SAMPLE = 100


def measure(key: int, truth: set[frozenset[str]]) -> None:
    from django.contrib.auth.models import User

    from linkserver.bulk import selectors, services
    from linkserver.decisions.models import Verdict
    from linkserver.linking.models import Linkage
    from linkserver.review.services import decide

    user, linkage = User.objects.get(), Linkage.objects.get(pk=key)
    acceptance = services.draw_sample(user, linkage, THRESHOLD, SAMPLE)
    drawn = acceptance.links.order_by("place").values_list("left__source_id", "right__source_id")
    right = [frozenset(pair) in truth for pair in drawn]
    for link, same in zip(selectors.sample(acceptance), right, strict=False):
        decide(user, linkage, link.left, link.right, Verdict.ACCEPT if same else Verdict.REJECT)
    audit = selectors.audit(acceptance)
    print(f"{audit}; truly {100 * sum(right[SAMPLE:]) / audit.waiting:.1f}")


def main(folder: Path, *files: Path) -> None:
    with new_server() as (server, api):
        os.environ |= {"LINKSERVER_HOME": str(server.home), "DJANGO_SETTINGS_MODULE": "linkserver.settings"}
        django.setup()
        linkage = api.link(*(api.upload(file.read_bytes())["id"] for file in files))
        measure(linkage, set(map(frozenset, true_pairs(folder))))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
