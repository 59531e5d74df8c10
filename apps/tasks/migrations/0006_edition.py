from django.db import migrations


class Migration(migrations.Migration):
    """`sqlite.install_index` follows any migration, and makes the table of the edition and its triggers."""

    dependencies = [("tasks", "0005_decisions")]
