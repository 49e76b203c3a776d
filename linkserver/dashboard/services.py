from pathlib import Path

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext as _

from linkserver.datasets.services import import_dataset
from linkserver.jobs.models import Job
from linkserver.linking.services import start_linkage

SAMPLE = Path(__file__).parent / "sample"


@transaction.atomic
def link_sample(user: User) -> Job:
    """Import the two sample collections and link them."""
    with (SAMPLE / "ja.csv").open("rb") as japanese, (SAMPLE / "en.csv").open("rb") as english:
        left = import_dataset(user, _("Sample prints in Japanese"), File(japanese))
        right = import_dataset(user, _("Sample prints in English"), File(english))
    return start_linkage(user, left, right)[1]
