"""Apart from the filling, since PostgreSQL cannot alter a table whose rows the transaction has changed."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0015_fill_erasure_marks")]

    operations = [migrations.DeleteModel(name="RemovedId")]
