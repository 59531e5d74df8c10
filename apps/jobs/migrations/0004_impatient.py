from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0003_engines"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="impatient",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
