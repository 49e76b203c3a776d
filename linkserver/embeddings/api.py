from rest_framework import serializers, viewsets

from linkserver.embeddings.models import Mapping


class MappingSerializer(serializers.ModelSerializer[Mapping]):
    class Meta:
        model = Mapping
        fields = ("id", "name", "fitted_to", "created_at")


class Mappings(viewsets.ReadOnlyModelViewSet[Mapping]):
    queryset = Mapping.objects.all()
    serializer_class = MappingSerializer
    view_permission = "embeddings.view_mapping"
