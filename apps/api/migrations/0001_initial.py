import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("episodes", "0001_initial"),
        ("grading", "0001_initial"),
        ("jobs", "0001_initial"),
        ("tasks", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ImportedAnswer",
            fields=[
                ("fingerprint", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("author_name", models.CharField(max_length=150)),
                ("answer", models.TextField(blank=True)),
                ("patch", models.TextField(blank=True)),
                ("refusal", models.TextField(blank=True)),
                (
                    "episode",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="episodes.episode",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tasks.taskrevision"
                    ),
                ),
                (
                    "submission",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="imported",
                        to="grading.submission",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="AnswerImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("uploads", models.JSONField(default=list)),
                ("report", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "author",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                ("answers", models.ManyToManyField(related_name="imports", to="api.importedanswer")),
            ],
        ),
        migrations.CreateModel(
            name="ImportedTrajectory",
            fields=[
                ("fingerprint", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("file", models.TextField()),
                ("found", models.CharField(max_length=100)),
                ("steps", models.PositiveIntegerField()),
                ("rewards", models.JSONField(default=dict)),
                ("trial_error", models.CharField(blank=True, max_length=200)),
                ("answer_source", models.CharField(blank=True, max_length=100)),
                ("caution", models.TextField(blank=True)),
                (
                    "answer",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="trajectory",
                        to="api.importedanswer",
                    ),
                ),
                (
                    "episode",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="imported",
                        to="episodes.episode",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "imported trajectories",
            },
        ),
        migrations.CreateModel(
            name="TrajectoryImport",
            fields=[
                (
                    "answerimport_ptr",
                    models.OneToOneField(
                        auto_created=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        parent_link=True,
                        primary_key=True,
                        serialize=False,
                        to="api.answerimport",
                    ),
                ),
                ("tasks", models.JSONField(default=dict)),
                ("grades", models.BooleanField(default=True)),
                ("trajectories", models.ManyToManyField(related_name="imports", to="api.importedtrajectory")),
            ],
            bases=("api.answerimport",),
        ),
    ]
