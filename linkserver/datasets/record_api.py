from typing import Any

from rest_framework import serializers

from linkserver.datasets.models import Dataset, Record
from linkserver.datasets.paging import LONGEST_SEARCH
from linkserver.datasets.searching import first_found
from linkserver.web.paging import PageQuery, Rows
from linkserver.web.rest import found


class RecordSerializer(serializers.ModelSerializer[Record]):
    values = serializers.SerializerMethodField()

    class Meta:
        model = Record
        fields = ("id", "dataset", "source_id", "values", "retired")

    def get_values(self, record: Record) -> dict[str, str]:
        return record.by_column(record.dataset)


class RecordQuery(PageQuery):
    dataset = serializers.IntegerField()
    source_id = serializers.CharField(required=False, help_text="Your own id.")
    q = serializers.CharField(required=False, max_length=LONGEST_SEARCH, help_text="Words that the record holds.")
    retired = serializers.BooleanField(required=False, help_text="Whether a newer export dropped it.")


class Records(Rows):
    queryset = Record.objects.all()
    serializer_class = RecordSerializer
    list_query = RecordQuery
    view_permission = "datasets.view_dataset"

    def listed(self, cursor: int, count: int, **lookups: Any) -> list[Record]:
        """In the order of the dataset's own index. By key, the first page would pass the earlier datasets."""
        dataset, words = found(Dataset.objects.all(), lookups.pop("dataset")), lookups.pop("q", "")
        after = dataset.records.filter(pk=cursor).values_list("source_id", flat=True).first() if cursor else ""
        return [] if after is None else first_found(dataset, dataset.records.filter(**lookups), words, count, after)
