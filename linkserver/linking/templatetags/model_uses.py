from typing import Any

from django import template

from linkserver.linking.configuration import aligns_across
from linkserver.linking.models import Linkage
from linkserver.training.models import TrainedModel

register = template.Library()


@register.inclusion_tag("linking/model_uses.html", takes_context=True)
def model_uses(context: template.Context, model: TrainedModel) -> dict[str, Any]:
    """The linkages that could use a model, for its page."""
    linkages = Linkage.objects.exclude(run=None).select_related("left", "right", "model").defer("model__crf")
    fitting = [one for one in linkages.order_by("-pk") if one.aligns and aligns_across(one) == model.crosses_languages]
    return {"model": model, "linkages": fitting, "perms": context["perms"]}
