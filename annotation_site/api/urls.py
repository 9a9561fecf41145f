"""The addresses of the API's calls."""

from django.urls import URLPattern, URLResolver, include, path

from annotation_site.actions.crowd.screening import DECISIONS
from annotation_site.actions.projects.control import CONTROLS
from annotation_site.api import jobs, schema
from annotation_site.api.accounts import managers, reviewers, tokens
from annotation_site.api.crowd import agreement, annotators, batches, checks, costs, links, merges, payments
from annotation_site.api.labelling import check_review, review, work
from annotation_site.api.pool import imports, posts, removals
from annotation_site.api.projects import (
    audit_log,
    controls,
    dictionaries,
    preview,
    progress,
    settings,
    stages,
)
from annotation_site.api.results import experiments, exports, opinions, scoring, trained_models

app_name = "api"

labelling_patterns = [
    path("work/", work.work, name="work"),
    path("review/", review.ReviewView.as_view(), name="review"),
    path("review/<int:item_id>/", review.RulingView.as_view(), name="ruling"),
    path("review/checks/", check_review.DoubtfulChecksView.as_view(), name="doubtful-checks"),
    path("review/checks/<int:check_id>/", check_review.CheckRulingView.as_view(), name="check-ruling"),
]
project_patterns = [
    path("", settings.ProjectView.as_view(), name="project"),
    *(path(f"{name}/", controls.ControlView.as_view(), {"name": name}, name=name) for name in CONTROLS),
    path("stages/", stages.StagesView.as_view(), name="stages"),
    path("stages/<int:stage_id>/", stages.StageView.as_view(), name="stage"),
    path("dictionaries/", dictionaries.DictionariesView.as_view(), name="dictionaries"),
    path("preview/", preview.PreviewView.as_view(), name="preview"),
    path("progress/", progress.ProgressView.as_view(), name="progress"),
    path("log/", audit_log.LogView.as_view(), name="log"),
]
pool_patterns = [
    path("imports/", imports.ImportsView.as_view(), name="imports"),
    path("imports/<int:upload_id>/", imports.UploadView.as_view(), name="upload"),
    path("staged/", imports.StagedFileView.as_view(), name="staged"),
    path("posts/", posts.PostsView.as_view(), name="posts"),
    path("removals/", removals.RemovalsView.as_view(), name="removals"),
]
crowd_patterns = [
    path("annotators/", annotators.AnnotatorsView.as_view(), name="annotators"),
    path("annotators/<int:annotator_id>/", annotators.AnnotatorView.as_view(), name="annotator"),
    *(
        path(
            f"annotators/<int:annotator_id>/{name}/",
            annotators.DecisionView.as_view(),
            {"name": name},
            name=name,
        )
        for name in DECISIONS
    ),
    path("agreement/", agreement.AgreementView.as_view(), name="agreement"),
    path("checks/", checks.ChecksView.as_view(), name="checks"),
    path("checks/resting/", checks.RestingChecksView.as_view(), name="resting"),
    path("checks/<int:check_id>/", checks.CheckView.as_view(), name="check"),
    path("review/<int:item_id>/promote/", checks.PromotionView.as_view(), name="promote"),
    path("batches/", batches.BatchesView.as_view(), name="batches"),
    path("batches/<int:batch_id>/", batches.BatchView.as_view(), name="batch"),
    path("rehearsal/", batches.RehearsalView.as_view(), name="rehearsal"),
    path("links/", links.LinksView.as_view(), name="links"),
    path("links/<int:link_id>/", links.LinkView.as_view(), name="link"),
    path("costs/", costs.CostsView.as_view(), name="costs"),
    path("payments/", payments.PaymentsView.as_view(), name="payments"),
    path("payments/<int:claim_id>/", payments.ClaimView.as_view(), name="claim"),
    path("merges/", merges.MergesView.as_view(), name="merges"),
    path("merges/<int:merge_id>/", merges.MergeView.as_view(), name="merge"),
]
result_patterns = [
    path("models/", trained_models.ModelsView.as_view(), name="models"),
    path("models/<int:model_id>/", trained_models.ModelView.as_view(), name="model"),
    path("models/<int:model_id>/apply/", scoring.ApplyView.as_view(), name="apply"),
    path("models/<int:model_id>/score/", scoring.ScoreView.as_view(), name="score"),
    path("models/<int:model_id>/files/", scoring.LabelFileView.as_view(), name="label-file"),
    path("opinions/", opinions.OpinionsView.as_view(), name="opinions"),
    path("experiments/", experiments.ExperimentsView.as_view(), name="experiments"),
    path("export/<str:table>.<str:extension>", exports.ExportView.as_view(), name="export"),
]
team_patterns = [
    path("managers/", managers.ManagersView.as_view(), name="managers"),
    path("managers/<int:manager_id>/", managers.ManagerView.as_view(), name="manager"),
    path("managers/<int:manager_id>/link/", managers.ManagerLinkView.as_view(), name="let-in"),
    path("reviewers/", reviewers.ReviewersView.as_view(), name="reviewers"),
    path("reviewers/<int:reviewer_id>/", reviewers.ReviewerView.as_view(), name="reviewer"),
]
# Addresses are tried in order, and the annotators' call is by far the most frequent.
under_a_project = [
    *labelling_patterns,
    *project_patterns,
    *pool_patterns,
    *crowd_patterns,
    *result_patterns,
    *team_patterns,
]

urlpatterns: list[URLPattern | URLResolver] = [
    path("projects/<int:project_id>/", include(under_a_project)),
    path("projects/", settings.ProjectsView.as_view(), name="projects"),
    path("schema/", schema.schema, name="schema"),
    path("tokens/", tokens.TokensView.as_view(), name="tokens"),
    path("tokens/<int:token_id>/", tokens.TokenView.as_view(), name="token"),
    path("jobs/<int:job_id>/", jobs.JobView.as_view(), name="job"),
    path("jobs/<int:job_id>/file/", jobs.JobFileView.as_view(), name="job-file"),
]
