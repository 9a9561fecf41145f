import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation_site", "0013_sign_in_links"),
    ]

    operations = [
        migrations.CreateModel(
            name="ErasureMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("mark", models.BigIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="droppedrow",
            name="document",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="dropped_rows",
                to="annotation_site.document",
            ),
        ),
        migrations.AddField(model_name="document", name="digest", field=models.BigIntegerField(default=0)),
        migrations.AddField(
            model_name="droppedrow",
            name="labels",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="droppedrow",
            name="position",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="upload",
            name="undo",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="annotation_site.job",
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(
                choices=[
                    ("import", "Import"),
                    ("undo", "Undo"),
                    ("find", "Find"),
                    ("remove", "Remove"),
                    ("delete", "Delete"),
                    ("analyse", "Analyse"),
                    ("preview", "Preview"),
                    ("draw", "Draw"),
                    ("encode", "Encode"),
                    ("imitate", "Imitate"),
                    ("train", "Train"),
                    ("apply", "Apply"),
                    ("label_file", "Label File"),
                    ("experiment", "Experiment"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("changed", "Changed the settings or the plan"),
                    ("stage", "Added, changed or deleted a stage"),
                    ("dictionary", "Changed the dictionary"),
                    ("start", "Started or resumed the project"),
                    ("pause", "Paused the project"),
                    ("stop", "Finished the project"),
                    ("ruled", "Ruled on a post"),
                    ("ruling_undone", "Undid a ruling"),
                    ("checks", "Changed the check or practice items"),
                    ("suspended", "Paused an annotator"),
                    ("reinstated", "Reinstated an annotator"),
                    ("discarded", "Discarded an annotator's answers"),
                    ("restored", "Restored an annotator's answers"),
                    ("merged", "Merged two links of one person"),
                    ("unmerged", "Undid a merge"),
                    ("invited", "Invited annotators"),
                    ("renewed", "Gave an annotator a new link"),
                    ("issued", "Issued links"),
                    ("revoked", "Revoked links"),
                    ("reconciled", "Checked completion codes"),
                    ("overruled", "Decided on a payment"),
                    ("people", "Changed the managers or reviewers"),
                    ("removed", "Erased posts, or removed an upload"),
                    ("exported", "Exported data"),
                ],
                max_length=20,
            ),
        ),
        migrations.AddIndex(
            model_name="droppedrow",
            index=models.Index(
                condition=models.Q(("document__isnull", False)), fields=["document"], name="dropped_sentences"
            ),
        ),
        migrations.AddField(
            model_name="erasuremark",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="erasure_marks",
                to="annotation_site.project",
            ),
        ),
        migrations.AddConstraint(
            model_name="erasuremark",
            constraint=models.UniqueConstraint(fields=("project", "mark"), name="marked_once"),
        ),
    ]
