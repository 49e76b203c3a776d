from django.contrib.auth.models import User
from django.db import transaction

from linkserver.decisions.models import Decision, Verdict
from linkserver.decisions.services import append_decision
from linkserver.linking.models import Linkage
from linkserver.linking.services import take_in_decision


@transaction.atomic
def revise(user: User, earlier: Decision, verdict: Verdict, seen: int) -> Decision:
    """Decide again on a decision's records, whose datasets may no longer have a linkage."""
    left, right = earlier.left_dataset, earlier.right_dataset
    decision = append_decision(user, earlier.left, right, earlier.right, verdict, seen, "")
    between = Linkage(left=left, right=None if right == left else right)
    take_in_decision(user, between, [key for key in (earlier.left_id, earlier.right_id) if key])
    return decision
