from django.db import models
from django.utils.translation import gettext_lazy as _

from linkserver.database import ExactJSONField
from linkserver.jobs.products import Product
from linkserver.linking.models import Linkage


class Measure(models.TextChoices):
    RANKING = "ranking", _("How high each method ranks the true partners (P@n and R@n)")
    MAX_F = "max-f", _("The CRF paper’s protocol, within one language (max-F)")


class Evaluation(Product):
    linkage = models.ForeignKey(Linkage, models.CASCADE, related_name="evaluations")
    measure = models.CharField(choices=Measure)
    truth = models.CharField(blank=True)  # the file's name; empty for the decisions so far
    results = ExactJSONField()  # one for each method or sampling
    chart = models.TextField()  # SVG

    class Meta:
        verbose_name = _("evaluation")
        verbose_name_plural = _("evaluations")
        default_permissions = ("add", "view", "delete")
