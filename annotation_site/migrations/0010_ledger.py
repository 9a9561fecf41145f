"""The ledger, merges that can be undone, and leases that belong to a link."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation_site", "0009_drop_replaced_fields"),
    ]

    operations = [
        migrations.AddField(
            model_name="annotator",
            name="skipping",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="assignment",
            name="link",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="annotation_site.link",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="reviewed_at",
            field=models.DateTimeField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="ruling_number",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="link",
            name="seen_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="link",
            name="submission",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="annotator",
            name="suspension",
            field=models.CharField(
                blank=True,
                choices=[
                    ("practice", "The practice was not passed"),
                    ("checks", "Many answers to check items differed from the guideline"),
                    ("speed", "Many answers came faster than a post can be read"),
                    ("skipping", "Most posts were skipped"),
                    ("manager", "Paused by a manager"),
                ],
                max_length=10,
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
                    ("removed", "Removed posts"),
                    ("exported", "Exported data"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="batch",
            name="completion_url",
            field=models.URLField(blank=True, max_length=500, verbose_name="Completion URL (Prolific only)"),
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code_link", models.CharField(blank=True, max_length=20)),
                ("likely_link", models.CharField(blank=True, max_length=20)),
                ("given_link", models.CharField(blank=True, max_length=20)),
                ("ruled_link", models.CharField(blank=True, max_length=20)),
                ("typed", models.CharField(blank=True, max_length=200)),
                ("worker", models.CharField(blank=True, max_length=200)),
                ("task", models.CharField(blank=True, max_length=200)),
                ("name", models.CharField(blank=True, max_length=200)),
                ("status", models.CharField(blank=True, max_length=20)),
                ("is_left_out", models.BooleanField(default=False)),
                ("lines", models.JSONField(default=dict)),
                (
                    "ruling",
                    models.CharField(
                        blank=True,
                        choices=[("check", "Check"), ("reject", "Reject"), ("approve", "Approve")],
                        max_length=10,
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[("check", "Check"), ("reject", "Reject"), ("approve", "Approve")],
                        max_length=10,
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("complete", "The work is complete"),
                            (
                                "approved_a_copy",
                                "A later list shows that this code was copied. Reject it, unless it is paid",
                            ),
                            ("overruled", "Decided by a manager"),
                            ("unfinished", "Fewer answers than the quota"),
                            ("failed_checks", "The worker is paused"),
                            (
                                "contested",
                                "Several people handed in this code, and nothing shows whose it is",
                            ),
                            ("claimed_before", "This link was already approved for another row"),
                            (
                                "proven_owner",
                                "This worker did the work, but a copy of their code was approved first",
                            ),
                            ("mistyped", "The code seems to have a typo"),
                            ("other_link", "The code is not that of the link that this worker was given"),
                            ("no_code", "The code is unknown, but work was done by this worker's link"),
                            ("returned", "Returned, timed out or rejected on Prolific"),
                            (
                                "left_out",
                                "A corrected list left this row out, and kept another with the same code",
                            ),
                            ("reused_code", "Reused code"),
                            ("unknown_code", "Unknown code"),
                        ],
                        max_length=20,
                    ),
                ),
                ("approved_at", models.DateTimeField(null=True)),
                (
                    "link",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="annotation_site.link",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claims",
                        to="annotation_site.project",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="CodeList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=255)),
                ("digest", models.CharField(blank=True, max_length=64)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="code_lists",
                        to="annotation_site.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("by_rule", models.BooleanField()),
                ("links", models.JSONField()),
                ("assignments", models.JSONField()),
                ("standing", models.JSONField()),
                ("is_undone", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "gone",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation_site.annotator",
                    ),
                ),
                (
                    "kept",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="annotation_site.annotator",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="merges",
                        to="annotation_site.project",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(
                condition=models.Q(("verdict", "approve")), fields=("link",), name="one_approval_a_link"
            ),
        ),
    ]
