from rest_framework import serializers

from linkserver.embeddings.models import Mapping
from linkserver.web.paging import Rows


class MappingSerializer(serializers.ModelSerializer[Mapping]):
    class Meta:
        model = Mapping
        fields = ("id", "name", "fitted_to", "created_at")


class Mappings(Rows):
    queryset = Mapping.objects.all()
    serializer_class = MappingSerializer
    view_permission = "embeddings.view_mapping"
