from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0008_fill_true_figures")]

    operations = [
        migrations.RemoveField(model_name="check", name="retired"),
        migrations.RemoveField(model_name="finding", name="domain"),
        migrations.RemoveField(model_name="upload", name="sampled"),
    ]
