"""The job that gives a table back with a model's labels added. Nothing joins the pool."""

from pathlib import PurePath
from tempfile import TemporaryFile

from annotation_site.actions.results.scoring import model_for
from annotation_site.jobs import lifecycle
from annotation_site.models import Job
from annotation_site.queries.results.peoples_labels import peoples_labels
from pssa_core.readers import Columns, read_rows
from pssa_core.table_labelling import label_table


def run(job: Job) -> None:
    model = model_for(job)
    name = PurePath(job.parameters["name"])
    ending = ".xlsx" if name.suffix.lower() == ".xlsx" else ".csv"
    with job.source.open("rb") as source, TemporaryFile() as output:
        rows = read_rows(source, name.name, Columns(**job.parameters["columns"]))

        def report() -> None:
            lifecycle.report_progress(job, source.tell() / source.size)

        counts = label_table(model, rows, output, ending, peoples_labels(job.project), report)
        lifecycle.finish_with_file(job, {"name": f"{name.stem}-labelled{ending}", **counts}, output)
