"""The address of every page. Those of the API are in `api/urls.py`."""

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import LogoutView
from django.urls import include, path
from django.views.i18n import set_language

from annotation_site.actions.projects.control import CONTROLS
from annotation_site.views import health
from annotation_site.views.accounts import sign_in, team, tokens
from annotation_site.views.crowd import annotators, hiring, merges, payment, quality
from annotation_site.views.labelling import review, work
from annotation_site.views.pool import erasure, posts, uploads
from annotation_site.views.projects import (
    audit_log,
    dashboard,
    deletion,
    dictionary,
    overview,
    plan,
    settings,
    stages,
)
from annotation_site.views.results import exports, learning, opinions
from annotation_site.web import errors

project_patterns = [
    # The project and its plan
    path("", dashboard.dashboard, name="dashboard"),
    *(path(f"{name}/", overview.control, {"name": name}, name=name) for name in CONTROLS),
    path("settings/", settings.settings, name="settings"),
    path("dictionary/edit/", dictionary.edit_dictionary, name="edit-dictionary"),
    path("plan/", plan.plan, name="plan"),
    path("plan/bert/", plan.prepare, name="prepare"),
    path("preview/", plan.preview, name="preview"),
    path("stages/new/", stages.new_stage, name="new-stage"),
    path("stages/<int:stage_id>/", stages.stage, name="stage"),
    path("dictionary/", dictionary.upload_dictionary, name="dictionary"),
    path("log/", audit_log.log, name="log"),
    path("delete/", deletion.delete, name="delete"),
    path("managers/", team.managers, name="managers"),
    # The pool
    path("posts/", uploads.posts, name="posts"),
    path("posts/check/", uploads.check_file, name="check-file"),
    path("posts/<int:upload_id>/remove/", uploads.remove_upload, name="remove-upload"),
    path("posts/browse/", posts.pool, name="pool"),
    path("posts/erase/", erasure.begin, name="erase"),
    path("posts/erase/<int:job_id>/", erasure.preview, name="erasure"),
    # Labelling
    path("review/", review.review, name="review"),
    path("review/ruled/", review.ruled, name="ruled"),
    path("review/checks/<int:check_id>/", review.rule_on_check, name="rule-on-check"),
    # The crowd
    path("annotators/", annotators.annotators, name="annotators"),
    path("label/", annotators.label_myself, name="label-myself"),
    path("crowd/", hiring.hiring, name="hiring"),
    path("crowd/links/", hiring.issue, name="issue"),
    path("crowd/links/<int:batch_id>/revoke/", hiring.revoke_batch, name="revoke-batch"),
    path("crowd/rehearse/", hiring.rehearse, name="rehearse"),
    path("approval/", payment.payment, name="payment"),
    path("approval/claims/<int:claim_id>/", payment.overrule, name="overrule"),
    path("approval/links/<int:link_id>/", payment.overrule_link, name="overrule-link"),
    path("approval/merge/", merges.merge, name="merge"),
    path("approval/merges/<int:merge_id>/undo/", merges.undo_merge, name="undo-merge"),
    path("quality/", quality.quality, name="quality"),
    path("quality/resting/", quality.resting, name="resting"),
    path("quality/checks/<int:check_id>/retire/", quality.retire, name="retire"),
    path("quality/items/<int:item_id>/promote/", quality.promote, name="promote"),
    # Results
    path("models/", learning.models, name="models"),
    path("models/<int:model_id>/", learning.model, name="model"),
    path("models/<int:model_id>/apply/", learning.apply, name="apply"),
    path("experiments/", learning.experiment, name="experiment"),
    path("jobs/<int:job_id>/remove/", learning.remove_job, name="remove-job"),
    path("opinions/", opinions.opinions, name="opinions"),
    path("export/", exports.exports, name="exports"),
]
urlpatterns = [
    path("api/", include("annotation_site.api.urls")),
    path("", overview.projects, name="projects"),
    path("projects/new/", overview.new_project, name="new-project"),
    path("projects/<int:project_id>/", include(project_patterns)),
    path("work/<str:token>/", work.work, name="work"),
    path("join/<str:token>/", work.join, name="join"),
    path("login/", sign_in.SignIn.as_view(), name="login"),
    path("login/<int:manager_id>/<str:token>/", sign_in.sign_in_link, name="sign-in-link"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("password/", sign_in.password, name="password"),
    path("tokens/", tokens.tokens, name="tokens"),
    path("health/", health.health, name="health"),
    path("language/", login_not_required(set_language), name="language"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
