import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation_site", "0006_speed_and_operations"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="check",
            name="state",
            field=models.CharField(
                choices=[("live", "Live"), ("resting", "Resting"), ("retired", "Retired")],
                default="live",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="project", name="fixed_choices", field=models.JSONField(blank=True, default=list)
        ),
        migrations.AddField(
            model_name="upload", name="first_block", field=models.PositiveIntegerField(null=True)
        ),
        migrations.AddField(model_name="upload", name="scored", field=models.BooleanField(default=False)),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("under_way", models.BooleanField(default=False)),
                ("location", models.TextField(blank=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AlterField(
            model_name="project",
            name="domains_by",
            field=models.CharField(
                choices=[
                    ("column", "The file's domain column"),
                    ("keywords", "Keywords in the text"),
                    ("none", "No domains"),
                ],
                default="column",
                help_text="A domain is a group of posts, such as a brand or a shop. The paper's plan draws evenly from them. The adaptive plan gives a twentieth of its posts to those that have the fewest.",
                max_length=10,
                verbose_name="Domains",
            ),
        ),
    ]
