"""The site's tables."""

from annotation_site.models.audit import AuditEntry
from annotation_site.models.crowd import Batch, Check, Link
from annotation_site.models.job import Heartbeat, Job
from annotation_site.models.learning import Encoding, Finding, TrainedModel
from annotation_site.models.ledger import Claim, CodeList
from annotation_site.models.people import Annotator, Merge, Reviewer, SignInLink, Sponsorship, Token
from annotation_site.models.pool import (
    Document,
    DroppedRow,
    ErasureMark,
    Post,
    SeedExample,
    StagedFile,
    Upload,
)
from annotation_site.models.project import Dictionary, Project, Stage
from annotation_site.models.queue import Assignment, Block, Item
from annotation_site.models.submission import Submission

__all__ = [
    "Annotator",
    "Assignment",
    "AuditEntry",
    "Batch",
    "Block",
    "Check",
    "Claim",
    "CodeList",
    "Dictionary",
    "Document",
    "DroppedRow",
    "Encoding",
    "ErasureMark",
    "Finding",
    "Heartbeat",
    "Item",
    "Job",
    "Link",
    "Merge",
    "Post",
    "Project",
    "Reviewer",
    "SeedExample",
    "SignInLink",
    "Sponsorship",
    "Stage",
    "StagedFile",
    "Submission",
    "Token",
    "TrainedModel",
    "Upload",
]
