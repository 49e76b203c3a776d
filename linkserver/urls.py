"""Pages hang off the admin, through each app's `admin` module. The REST endpoints are listed here."""

from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView
from django.views.i18n import set_language
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView
from rest_framework.routers import SimpleRouter

from linkserver.accounts.sign_in import sign_in
from linkserver.backups import views as backups
from linkserver.bulk import views as bulk
from linkserver.bulk.sample_page import check_sample
from linkserver.clusters import views as clusters
from linkserver.colleagues import views as colleagues
from linkserver.colleagues.token_views import tokens
from linkserver.contradictions import views as chains
from linkserver.dashboard import views as dashboard
from linkserver.datasets import upload_views
from linkserver.datasets.pictures import views as picture_views
from linkserver.datasets.record_api import Records
from linkserver.deletion import views as deletion
from linkserver.deletion.api import Datasets, Linkages
from linkserver.embeddings.api import Mappings
from linkserver.evaluation.api import Evaluations
from linkserver.evaluation.views import evaluations
from linkserver.exports import views as exports
from linkserver.exports.api import DecisionImport, Export
from linkserver.jobs.health import health
from linkserver.linking import views as linking
from linkserver.linking.api import Clusters, Runs
from linkserver.linking.link_api import Links
from linkserver.matching.api import Align, Match
from linkserver.reconcile.views import addresses
from linkserver.records.views import record
from linkserver.reimports import views as reimports
from linkserver.reimports.api import Changes, Reimports
from linkserver.rest.api import Jobs
from linkserver.review import views as review
from linkserver.review.annotation import annotate
from linkserver.review.api import Decisions
from linkserver.training.api import Alignments, TrainedModels
from linkserver.web.errors import bad_request, no_such_endpoint, server_error

api = SimpleRouter()
api.register("datasets", Datasets, "dataset")
api.register("reimports", Reimports, "reimport")
api.register("changes", Changes, "change")
api.register("linkages", Linkages, "linkage")
api.register("jobs", Jobs, "job")
api.register("links", Links, "link")
api.register("decisions", Decisions, "decision")
api.register("clusters", Clusters, "cluster")
api.register("models", TrainedModels, "model")
api.register("mappings", Mappings, "mapping")
api.register("records", Records, "record")
api.register("runs", Runs, "run")
api.register("alignments", Alignments, "alignment")
api.register("evaluations", Evaluations, "evaluation")

handler400, handler500 = bad_request, server_error

signed_in = admin.site.admin_view

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", signed_in(dashboard.home)),
    path("admin/sample/", signed_in(dashboard.sample), name="sample"),
    path("admin/progress/<int:linkage_id>/", signed_in(dashboard.progress), name="linkage-progress"),
    path("admin/upload/<int:upload_id>/", signed_in(upload_views.preview), name="upload"),
    path("admin/dataset/<int:dataset_id>/columns/", signed_in(reimports.columns), name="dataset-columns"),
    path("admin/dataset/<int:dataset_id>/pictures/", signed_in(picture_views.pictures), name="dataset-pictures"),
    path(
        "admin/dataset/<int:dataset_id>/pictures/remove/",
        signed_in(picture_views.removal),
        name="dataset-pictures-removal",
    ),
    path(
        "admin/dataset/<int:dataset_id>/picture/",
        signed_in(picture_views.picture, cacheable=True),
        name="dataset-picture",
    ),
    path("admin/dataset/<int:dataset_id>/update/", signed_in(reimports.upload), name="reimport-upload"),
    path("admin/record/<int:record_id>/", signed_in(record), name="record"),
    path("admin/update/<int:reimport_id>/", signed_in(reimports.reimport), name="reimport"),
    path("admin/review/<int:linkage_id>/", signed_in(review.queue), name="review-queue"),
    path("admin/review/<int:linkage_id>/<int:record_id>/", signed_in(review.record), name="review-record"),
    path("admin/review/<int:linkage_id>/<int:record_id>/find/", signed_in(review.find), name="review-find"),
    path("admin/review/<int:linkage_id>/move/", signed_in(review.move), name="review-move"),
    path("admin/review/<int:linkage_id>/alignment/<int:link_id>/", signed_in(annotate), name="review-alignment"),
    path("admin/linkage/<int:linkage_id>/settings/", signed_in(linking.settings), name="linkage-settings"),
    path("admin/linkage/<int:linkage_id>/clusters/", signed_in(clusters.clusters), name="linkage-clusters"),
    path("admin/linkage/<int:linkage_id>/clusters/of/<int:record_id>/", signed_in(clusters.cluster), name="cluster"),
    path("admin/linkage/<int:linkage_id>/clusters/merge/", signed_in(clusters.merge), name="cluster-merge"),
    path("admin/linkage/<int:linkage_id>/clusters/undo/", signed_in(clusters.undo), name="cluster-undo"),
    path("admin/linkage/<int:linkage_id>/bulk/", signed_in(bulk.bulk), name="linkage-bulk"),
    path("admin/linkage/<int:linkage_id>/bulk/sample/", signed_in(check_sample), name="bulk-sample"),
    path("admin/linkage/<int:linkage_id>/bulk/undo/", signed_in(bulk.undo), name="bulk-undo"),
    path("admin/linkage/<int:linkage_id>/contradictions/", signed_in(chains.listed), name="linkage-contradictions"),
    path("admin/linkage/<int:linkage_id>/contradictions/count/", signed_in(chains.count), name="contradiction-count"),
    path("admin/linkage/<int:linkage_id>/glossary/", signed_in(linking.glossary), name="linkage-glossary"),
    path("admin/linkage/<int:linkage_id>/evaluations/", signed_in(evaluations), name="linkage-evaluations"),
    path("admin/linkage/<int:linkage_id>/download/", signed_in(exports.downloads), name="linkage-download"),
    path("admin/linkage/<int:linkage_id>/import/", signed_in(exports.decision_import), name="decision-import"),
    path("admin/dataset/<int:dataset_id>/openrefine/", signed_in(addresses), name="dataset-openrefine"),
    path("admin/decided/<int:dataset_id>/<int:other_id>/", signed_in(deletion.decisions), name="decisions-between"),
    # In place of the admin's own two.
    path("admin/datasets/dataset/<path:key>/delete/", signed_in(deletion.dataset)),
    path("admin/linking/linkage/<path:key>/delete/", signed_in(deletion.linkage)),
    path("admin/tokens/openrefine/", signed_in(addresses), name="openrefine"),
    path("admin/tokens/", signed_in(tokens), name="tokens"),
    path("admin/colleagues/", signed_in(colleagues.everyone), name="colleagues"),
    path("admin/colleagues/add/", signed_in(colleagues.add), name="colleague-add"),
    path("admin/colleagues/<int:user_id>/", signed_in(colleagues.colleague), name="colleague"),
    path("admin/colleagues/<int:user_id>/password/", signed_in(colleagues.password), name="colleague-password"),
    path("admin/login/", sign_in),
    path("admin/backups/", signed_in(backups.backups), name="backups"),
    path("admin/backups/download/", signed_in(backups.backup_file), name="backup-file"),
    path("admin/", admin.site.urls),
    path("health/", health),
    path("language/", set_language, name="set_language"),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/v1/docs/", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    path("reconcile/", include("linkserver.reconcile.protocol")),
    path("api/v1/linkages/<int:pk>/export/", Export.as_view()),
    path("api/v1/decisions/import/", DecisionImport.as_view()),
    path("api/v1/datasets/<int:pk>/match/", Match.as_view()),
    path("api/v1/align/", Align.as_view()),
    path("api/v1/", include(api.urls)),
    re_path(r"^api/", no_such_endpoint),
]
