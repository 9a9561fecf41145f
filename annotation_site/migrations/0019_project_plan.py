"""Let each project name its plan."""

from typing import Any

from django.db import migrations, models


def name_the_papers_plan(apps: Any, schema_editor: Any) -> None:
    """Before this field, the projects without a budget were those that ran the paper's plan."""
    apps.get_model("annotation_site", "Project").objects.filter(budget=None).update(plan="paper")


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0018_pieces_and_cache_keys")]

    operations = [
        migrations.AddField("project", "plan", models.CharField(default="adaptive", max_length=40)),
        migrations.RunPython(name_the_papers_plan, migrations.RunPython.noop),
    ]
