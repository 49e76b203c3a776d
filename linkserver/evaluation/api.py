from rest_framework import serializers

from linkserver.evaluation.models import Evaluation
from linkserver.linking.api import ByLinkage
from linkserver.web.paging import Rows


class EvaluationSerializer(serializers.ModelSerializer[Evaluation]):
    results = serializers.ListField(child=serializers.DictField(), help_text="One for each method or sampling.")

    class Meta:
        model = Evaluation
        fields = ("id", "linkage", "job", "measure", "truth", "results", "created_at")


class Evaluations(Rows):
    queryset = Evaluation.objects.defer("chart")
    serializer_class = EvaluationSerializer
    list_query = ByLinkage
    view_permission = "evaluation.view_evaluation"
