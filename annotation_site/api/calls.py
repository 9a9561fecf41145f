"""What each call takes and answers, for the OpenAPI schema. docs/api.md explains the fields.

A shape is a serializer, a type, a dict of shapes for an object, or a list of one shape for an array.
"""

from typing import IO, Any, Literal, NamedTuple

from annotation_site.actions.pool.import_form import ImportForm
from annotation_site.api import serializers
from annotation_site.api.crowd import annotators, merges, payment
from annotation_site.api.labelling import review
from annotation_site.api.pool import files
from annotation_site.api.results import learning
from annotation_site.queries.results.opinion_search import Search


class Call(NamedTuple):
    summary: str
    status: int = 200
    answer: Any = None
    body: Any = None
    query: tuple[str, ...] = ()


_Object = dict[str, Any]
_JOB = {"job": int}
_FILE = {"file": IO}
_SIGN_IN = {"id": int, "link": str | None}
_SHARE = {"ratio": float | None, "positives": int, "labelled": int}
_ANNOTATOR = {
    "id": int,
    "name": str,
    "pseudonym": str,
    "revoked": bool,
    "answer_count": int,
    "suspension": str,
}
_MODEL = {"id": int, "kind": str, "job": int, "state": str, "progress": float, "error": str | None}
_ANSWER = {
    **{"item": int, "labels": [str], "skip": bool, "revision": int, "seconds": float},
    **{"flag": Literal["unreadable", "personal_data", "unsure"], "comment": str},
}
_WORK = {
    "state": Literal["open", "wait", "finished"],
    "reason": str | None,
    "items": [{"item": int, "text": str}],
    "rejected": [{"item": int | None, "reason": str}],
    "guideline_version": str,
}
_PROGRESS = {
    **{"state": str, "reason": str | None, "pool": int, **_SHARE},
    "blocks": [{"number": int, "size": int, **_SHARE}],
    "problems": [{"code": str, "message": str}],
}
_POSTS = {"count": int, "pages": int, "results": [{"id": str, "text": str, "domain": str}]}

# By the method and the name of the view.
CALLS = {
    "GET projects": Call("List your projects", 200, [serializers.ProjectSerializer]),
    "POST projects": Call(
        "Create a project", 201, serializers.ProjectSerializer, serializers.NewProjectSerializer
    ),
    "GET project": Call("Read a project", 200, serializers.ProjectSerializer),
    "PATCH project": Call(
        "Change settings", 200, serializers.ProjectSerializer, serializers.ProjectChangesSerializer
    ),
    "DELETE project": Call("Delete a project, given its name", 204, query=("name",)),
    "POST control": Call("Change whether the project runs", 200, {"state": str}),
    "GET progress": Call("Read the progress", 200, _PROGRESS),
    "POST stages": Call("Add a stage", 201, serializers.StageSerializer, serializers.StageSerializer),
    "PATCH stage": Call("Change a stage", 200, serializers.StageSerializer, serializers.StageSerializer),
    "DELETE stage": Call("Delete a stage", 204),
    "POST work": Call(
        "Save answers and lease items, with an annotator's token",
        answer=_WORK,
        body={
            "answers": [_ANSWER],
            "want": int,
            "release": bool,
            "finish": bool,
            "progress": bool,
            "recall": [int],
        },
    ),
    "GET imports": Call("List the uploads", 200, [{"id": int, "name": str, "job": int, "kept": int}]),
    "POST imports": Call(
        "Import a file", 202, {**_JOB, "upload": int}, {**_FILE, **dict.fromkeys(ImportForm.base_fields, str)}
    ),
    "DELETE upload": Call("Undo an import", 204),
    "POST stage_file": Call("Upload a file to preview", 202, {"page": str}, _FILE),
    "GET posts": Call("Search the pool", 200, _POSTS, query=("q", "page")),
    "POST removals": Call("Erase posts by id", 202, _JOB, files.IdsSerializer),
    "POST dictionaries": Call("Upload a dictionary", 201, {"id": int, "entries": int}, _FILE),
    "GET export": Call("Download a table", 200, IO, query=("names", "upload", "list", *Search.base_fields)),
    "GET job": Call("Read a job", 200, serializers.JobSerializer),
    "DELETE job": Call("Cancel a job, or delete what it made", 204),
    "GET job_file": Call("Download what a job made", 200, IO),
    "GET annotators": Call("List the annotators", 200, [_ANNOTATOR]),
    "POST annotators": Call(
        "Invite an annotator", 201, {**_ANNOTATOR, "token": str, "link": str}, serializers.NameSerializer
    ),
    "DELETE annotator": Call("Revoke an annotator's link", 204),
    "POST decision": Call("Decide on an annotator", 204),
    "GET agreement": Call(
        "Read alpha", 200, [{"block": int | None, "rare": float | None, "labels": _Object}]
    ),
    "GET checks": Call("List the check and practice items", 200, [annotators.CheckSerializer]),
    "POST checks": Call(
        "Add a check or practice item", 201, annotators.CheckSerializer, annotators.CheckSerializer
    ),
    "GET resting": Call("List the resting check and practice items", 200, [annotators.CheckSerializer]),
    "POST resting": Call("Keep some resting items, and retire the rest", 204, body=annotators.KeepSerializer),
    "DELETE check": Call("Retire a check or practice item", 204),
    "POST promote": Call("Make a settled post a check item", 201, annotators.CheckSerializer),
    "GET review": Call(
        "List the items to review", 200, [{"item": int, "text": str, "answers": [[str]]}], query=("ruled",)
    ),
    "POST ruling": Call("Rule on an item", 204, body=review.RulingSerializer),
    "DELETE ruling": Call("Undo a ruling", 204),
    "GET doubtful_checks": Call(
        "List the check items to review", 200, [{"id": int, "text": str, "right": int, "answers": int}]
    ),
    "POST check_ruling": Call("Keep or retire such a check item", 204, body=review.CheckRulingSerializer),
    "GET log": Call("Read the audit log", 200, {"pages": int, "results": [_Object]}, query=("page",)),
    "GET managers": Call("List the managers", 200, [{"id": int, "name": str}]),
    "POST managers": Call("Add a manager", 201, _SIGN_IN, serializers.NameSerializer),
    "DELETE manager": Call("Remove a manager", 204),
    "POST let_in": Call("Make a manager's sign-in link", 201, _SIGN_IN),
    "POST reviewers": Call("Add a reviewer", 201, _SIGN_IN, serializers.NameSerializer),
    "DELETE reviewer": Call("Delete a reviewer", 204),
    "GET tokens": Call("List your tokens", 200, [{"id": int, "created_at": str}]),
    "POST tokens": Call("Create a token", 201, {"id": int, "token": str}),
    "DELETE token": Call("Revoke a token", 204),
    "GET batches": Call("List the batches of paid links", 200, [payment.BatchSerializer]),
    "POST batches": Call(
        "Issue paid links", 201, {"id": int, "links": [dict[str, str]]}, payment.BatchSerializer
    ),
    "DELETE batch": Call("Revoke a batch's unused links", 204),
    "GET links": Call("List the paid links", 200, [payment.LinkSerializer]),
    "POST link": Call("Decide on a link that nobody has claimed", 204, body=payment.LinkVerdictSerializer),
    "DELETE link": Call("Revoke a paid link", 204),
    "POST rehearsal": Call("Make a link that counts for nothing", 201, {"token": str, "link": str}),
    "GET costs": Call("Read the costs", 200, {"needed": _Object, "committed": int, "spent": _Object | None}),
    "POST payments": Call("Check completion codes", 200, {"results": [_Object]}, {"codes": str, **_FILE}),
    "GET payments": Call("Read the ledger", 200, {"results": [_Object], "lists": [_Object]}, query=("list",)),
    "POST claim": Call("Overrule a verdict", 200, _Object, payment.OverrulingSerializer),
    "GET merges": Call("List the merges", 200, {"proposed": [_Object], "made": [_Object]}),
    "POST merges": Call(
        "Merge two annotators",
        200,
        {"id": int | None, "before": _Object, "after": _Object},
        merges.PairSerializer,
    ),
    "DELETE merge": Call("Undo a merge", 204),
    "POST preview": Call("Preview the prefilters", 202, _JOB),
    "GET models": Call("List the models", 200, [_MODEL]),
    "POST models": Call("Train a model", 202, _MODEL, learning.TrainedModelSerializer),
    "GET model": Call("Read a model", 200, _MODEL),
    "DELETE model": Call("Delete a model", 204),
    "POST apply": Call("Apply a model to the pool", 202, _JOB),
    "POST score": Call(
        "Score texts",
        200,
        {"results": [{"score": float, "positive": bool, "labels": [str]}]},
        learning.TextsSerializer,
    ),
    "POST label_file": Call("Add labels to a file", 202, _JOB, {**_FILE, "text_column": str}),
    "GET opinions": Call("Search the opinions found", 200, _POSTS, query=("page", *Search.base_fields)),
    "POST experiments": Call("Run the paper's experiments", 202, _JOB),
}
