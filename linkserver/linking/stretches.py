"""Reading a large run's unlikely links by probability, without an index that every refit would have to write.

The links are sorted once, in memory, and cut into stretches. A stretch names the left records that its links belong to.
"""

from collections.abc import Iterator

import numpy as np
from django.db.models import Q, QuerySet

from linkserver.database import copy_rows, one_of
from linkserver.linking.models import PLAUSIBLE, Run, Score, Stretch

LENGTH = 100  # links
MOST_READ = 50  # stretches, for a filter
KEY = np.dtype("<i8")
END = -1.0  # the probability of an empty stretch after all the others


def store_stretches(run: Run, left: np.ndarray, probability: np.ndarray) -> None:
    """Takes each score's left record, by its key, and its probability."""
    left, probability = left[probability < PLAUSIBLE].astype(KEY), probability[probability < PLAUSIBLE]
    order = np.lexsort((left, -probability))
    cut = (order[at : at + LENGTH] for at in range(0, len(order), LENGTH))
    rows = [(run.pk, float(probability[some[-1]]), int(left[some[-1]]), left[some].tobytes()) for some in cut]
    columns = {"run_id": "bigint", "probability": "double precision", "left": "bigint", "records": "bytea"}
    copy_rows(Stretch._meta.db_table, columns, [*rows, (run.pk, END, 0, b"")])


def add_to_stretches(score: Score) -> None:
    """One that joins its run later. Hold the linkage's lock."""
    if score.probability < PLAUSIBLE and (stretch := _from(score.run_id, score.probability, score.left_id).first()):
        stretch.records = bytes(stretch.records) + np.array(score.left_id, KEY).tobytes()
        stretch.save()


def unlikely_parts(run: int, highest: float, left: int, lowest: float, count: int) -> Iterator[Q]:
    """The unlikely scores from `highest` and `left` on: the next `count` or more, then the rest, which is slow."""
    ahead = list(_from(run, highest, left)[: count // LENGTH + 3])
    beyond = _at_or_after(ahead[-1].probability, ahead[-1].left) if ahead else Q()
    if ahead:
        yield _of_records(ahead) & ~beyond
    if not ahead or ahead[-1].probability >= lowest:
        yield beyond


def near_probabilities(run: int, highest: float, lowest: float) -> Q:
    """Narrows down the scores between two probabilities, if they are few."""
    ahead = list(_from(run, highest, 0)[:MOST_READ]) if highest < PLAUSIBLE else []
    last = next((at for at, stretch in enumerate(ahead) if stretch.probability < lowest), None)
    return Q() if last is None else _of_records(ahead[: last + 1])


def _from(run: int, probability: float, left: int) -> QuerySet[Stretch]:
    return Stretch.objects.filter(_at_or_after(probability, left), run=run).order_by("-probability", "left", "pk")


def _at_or_after(probability: float, left: int) -> Q:
    return Q(probability__lte=probability) & (Q(probability__lt=probability) | Q(left__gte=left))


def _of_records(stretches: list[Stretch]) -> Q:
    return one_of("left", np.frombuffer(b"".join(stretch.records for stretch in stretches), KEY))
