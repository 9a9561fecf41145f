from annotation_site.models.job import Job
from annotation_site.models.learning import Finding, TrainedModel
from annotation_site.models.people import Annotator, Token
from annotation_site.models.pool import Analysis, Post, Upload
from annotation_site.models.project import Dictionary, Project, Stage
from annotation_site.models.queue import Assignment, Block, Item

__all__ = [
    "Analysis",
    "Annotator",
    "Assignment",
    "Block",
    "Dictionary",
    "Finding",
    "Item",
    "Job",
    "Post",
    "Project",
    "Stage",
    "Token",
    "TrainedModel",
    "Upload",
]
