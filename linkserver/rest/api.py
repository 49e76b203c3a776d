"""Jobs over REST. Starting one takes the services of every app, which `jobs` itself may not import."""

from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from linkserver.accounts.permissions import acting_user
from linkserver.evaluation.jobs import EvaluateMaxF, EvaluateRanking
from linkserver.evaluation.services import evaluate
from linkserver.jobs.models import Job, Status
from linkserver.jobs.services import cancel_job
from linkserver.linking.configuration import METHOD_TITLES
from linkserver.linking.jobs import Align, Resolve, RunLinkage
from linkserver.linking.models import Linkage
from linkserver.linking.services import run_again
from linkserver.training.jobs import TrainCrf
from linkserver.training.services import train_model
from linkserver.web.paging import PageQuery, Rows
from linkserver.web.rest import Fields, body_of, row_field

RUNS = {kind.name: kind for kind in (RunLinkage, Align, Resolve)}
MEASURES = {kind.name: kind.measure for kind in (EvaluateRanking, EvaluateMaxF)}


class JobSerializer(serializers.ModelSerializer[Job]):
    error = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ("id", "kind", "subject", "status", "progress", "error", "created_at", "ended_at")

    def get_error(self, job: Job) -> str | None:
        return job.error or None


class NewJobSerializer(Fields):
    kind = serializers.ChoiceField([*RUNS, *MEASURES, TrainCrf.name])
    linkage = row_field(Linkage.objects.all(), required=False, help_text="For every kind but training.")
    methods = serializers.ListField(
        child=serializers.ChoiceField(list(METHOD_TITLES)), default=["auto"], help_text="To evaluate."
    )
    truth = serializers.FileField(
        default=None, allow_empty_file=True, help_text="The true pairs, to evaluate on in place of the decisions."
    )
    name = serializers.CharField(max_length=200, required=False, help_text="Of the model to train.")
    crosses_languages = serializers.BooleanField(default=True, help_text="Whether that model is for two languages.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        needed = "name" if attrs["kind"] == TrainCrf.name else "linkage"
        if needed not in attrs:
            raise serializers.ValidationError({needed: _("This field is required.")})
        return attrs


class JobQuery(PageQuery):
    status = serializers.ChoiceField(Status.values, required=False)
    kind = serializers.CharField(required=False)


class Jobs(Rows):
    queryset = Job.objects.all()
    serializer_class = JobSerializer
    list_query = JobQuery
    view_permission = "jobs.view_job"

    @extend_schema(request=NewJobSerializer, responses={202: JobSerializer})
    def create(self, request: Request) -> Response:
        """Run a linkage again, evaluate it, or train an alignment model."""
        job = _start(acting_user(request), body_of(request, NewJobSerializer))
        return Response(JobSerializer(job).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """A job that has ended stays as it is."""
        cancel_job(acting_user(request), self.get_object())
        return self.retrieve(request, pk)


def _start(user: User, asked: dict[str, Any]) -> Job:
    if kind := RUNS.get(asked["kind"]):
        return run_again(user, asked["linkage"], kind)
    if measure := MEASURES.get(asked["kind"]):
        return evaluate(user, asked["linkage"], measure, list(dict.fromkeys(asked["methods"])), asked["truth"])
    return train_model(user, asked["name"], asked["crosses_languages"])
