from rest_framework import serializers, viewsets

from linkserver.jobs.models import Job


class JobSerializer(serializers.ModelSerializer[Job]):
    error = serializers.SerializerMethodField()

    class Meta:
        model = Job
        fields = ("id", "kind", "subject", "status", "progress", "error", "created_at", "ended_at")

    def get_error(self, job: Job) -> str | None:
        return job.error or None


class Jobs(viewsets.ReadOnlyModelViewSet[Job]):
    queryset = Job.objects.all()
    serializer_class = JobSerializer
    view_permission = "jobs.view_job"
