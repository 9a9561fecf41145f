"""Apart from the filling, since PostgreSQL cannot alter a table whose rows the transaction has changed."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation_site", "0011_fill_ledger")]

    operations = [
        migrations.RemoveField(model_name="link", name="claim"),
        migrations.DeleteModel(name="Reconciliation"),
    ]
