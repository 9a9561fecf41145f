from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0016_drop_removed_ids")]

    operations = [
        migrations.RenameField("annotator", "haste", "fast_answers"),
        migrations.RenameField("assignment", "void", "discarded"),
        # A rename does not reach an index's condition.
        migrations.RemoveIndex("item", "free_in_turn"),
        migrations.RenameField("item", "room", "unleased"),
        migrations.AddIndex(
            "item",
            models.Index(
                fields=["project", "turn", "id"],
                condition=models.Q(state="open", unleased__gt=0),
                name="free_in_turn",
            ),
        ),
    ]
