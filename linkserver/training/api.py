from rest_framework import serializers, viewsets

from linkserver.training.models import TrainedModel


class TrainedModelSerializer(serializers.ModelSerializer[TrainedModel]):
    class Meta:
        model = TrainedModel
        fields = ("id", "name", "crosses_languages", "created_at")


class TrainedModels(viewsets.ReadOnlyModelViewSet[TrainedModel]):
    queryset = TrainedModel.objects.defer("crf")
    serializer_class = TrainedModelSerializer
    view_permission = "training.view_trainedmodel"
