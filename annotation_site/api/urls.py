from django.urls import URLPattern, URLResolver, include, path

from annotation_site.actions.crowd.screening import DECISIONS
from annotation_site.actions.projects.control import CONTROLS
from annotation_site.api import schema
from annotation_site.api.accounts import team
from annotation_site.api.crowd import annotators, merges, payment
from annotation_site.api.labelling import review, work
from annotation_site.api.pool import files
from annotation_site.api.projects import progress, settings
from annotation_site.api.results import exports, learning

app_name = "api"

project_patterns = [
    path("work/", work.work, name="work"),
    path("", settings.project, name="project"),
    *(path(f"{name}/", settings.control, {"name": name}, name=name) for name in CONTROLS),
    path("stages/", settings.stages, name="stages"),
    path("stages/<int:stage_id>/", settings.stage, name="stage"),
    path("imports/", files.imports, name="imports"),
    path("imports/<int:upload_id>/", files.upload, name="upload"),
    path("staged/", files.stage_file, name="staged"),
    path("posts/", files.posts, name="posts"),
    path("removals/", files.removals, name="removals"),
    path("dictionaries/", files.dictionaries, name="dictionaries"),
    path("export/<str:table>.<str:extension>", exports.export, name="export"),
    path("annotators/", annotators.annotators, name="annotators"),
    path("annotators/<int:annotator_id>/", annotators.annotator, name="annotator"),
    *(
        path(f"annotators/<int:annotator_id>/{name}/", annotators.decision, {"name": name}, name=name)
        for name in DECISIONS
    ),
    path("agreement/", annotators.agreement, name="agreement"),
    path("checks/", annotators.checks, name="checks"),
    path("checks/resting/", annotators.resting, name="resting"),
    path("checks/<int:check_id>/", annotators.check, name="check"),
    path("review/<int:item_id>/promote/", annotators.promote, name="promote"),
    path("reviewers/", team.reviewers, name="reviewers"),
    path("reviewers/<int:reviewer_id>/", team.reviewer, name="reviewer"),
    path("managers/", team.managers, name="managers"),
    path("managers/<int:manager_id>/", team.manager, name="manager"),
    path("managers/<int:manager_id>/link/", team.let_in, name="let-in"),
    path("log/", annotators.log, name="log"),
    path("batches/", payment.batches, name="batches"),
    path("batches/<int:batch_id>/", payment.batch, name="batch"),
    path("links/", payment.links, name="links"),
    path("links/<int:link_id>/", payment.link, name="link"),
    path("rehearsal/", payment.rehearsal, name="rehearsal"),
    path("costs/", payment.costs, name="costs"),
    path("payments/", payment.payments, name="payments"),
    path("payments/<int:claim_id>/", payment.claim, name="claim"),
    path("merges/", merges.merges, name="merges"),
    path("merges/<int:merge_id>/", merges.merge, name="merge"),
    path("review/", review.review, name="review"),
    path("review/<int:item_id>/", review.ruling, name="ruling"),
    path("review/checks/", review.doubtful_checks, name="doubtful-checks"),
    path("review/checks/<int:check_id>/", review.check_ruling, name="check-ruling"),
    path("progress/", progress.progress, name="progress"),
    path("preview/", learning.preview, name="preview"),
    path("models/", learning.models, name="models"),
    path("models/<int:model_id>/", learning.model, name="model"),
    path("models/<int:model_id>/apply/", learning.apply, name="apply"),
    path("models/<int:model_id>/score/", learning.score, name="score"),
    path("models/<int:model_id>/files/", learning.label_file, name="label-file"),
    path("opinions/", learning.opinions, name="opinions"),
    path("experiments/", learning.experiments, name="experiments"),
]
urlpatterns: list[URLPattern | URLResolver] = [
    path("projects/<int:project_id>/", include(project_patterns)),
    path("projects/", settings.projects, name="projects"),
    path("schema/", schema.schema, name="schema"),
    path("tokens/", team.tokens, name="tokens"),
    path("tokens/<int:token_id>/", team.token, name="token"),
    path("jobs/<int:job_id>/", files.job, name="job"),
    path("jobs/<int:job_id>/file/", files.job_file, name="job-file"),
]
