from typing import Any

from django.db.models import QuerySet, Subquery
from rest_framework import serializers

from linkserver.datasets.models import Dataset, Record
from linkserver.datasets.selectors import search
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
    q = serializers.CharField(required=False, max_length=200, help_text="Words that the record holds.")
    retired = serializers.BooleanField(required=False, help_text="Whether a newer export dropped it.")


class Records(Rows):
    queryset = Record.objects.all()
    serializer_class = RecordSerializer
    list_query = RecordQuery
    view_permission = "datasets.view_dataset"

    def after(self, cursor: int, rows: QuerySet[Record]) -> QuerySet[Record]:
        """In the order of the dataset's own index. By key, the first page would pass the earlier datasets."""
        last = Subquery(Record.objects.filter(pk=cursor).values("source_id"))
        return (rows.filter(source_id__gt=last) if cursor else rows).order_by("source_id")

    def filtered(self, **lookups: Any) -> QuerySet[Record]:
        records = found(Dataset.objects.all(), lookups.pop("dataset")).records.all()
        return search(records, lookups.pop("q", "")).filter(**lookups)
