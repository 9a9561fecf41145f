import uuid

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0017_plain_column_names")]

    operations = [
        migrations.RenameModel("Pulse", "Heartbeat"),
        migrations.AlterField("job", "kind", models.CharField(max_length=20)),
        migrations.AddField("job", "pieces_done", models.PositiveIntegerField(default=0)),
        migrations.AddField("upload", "cache_key", models.UUIDField(default=uuid.uuid4)),
    ]
