import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
        ("sandboxes", "0001_initial"),
        ("tasks", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Grade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("official", "Official"), ("draft", "Draft"), ("reviewed", "Reviewed")],
                        default="official",
                        max_length=8,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("graded", "Graded"),
                            ("pending", "Pending"),
                            ("rejected", "Rejected"),
                            ("fault", "Fault"),
                        ],
                        max_length=8,
                    ),
                ),
                ("reward", models.FloatField(null=True)),
                ("reward_min", models.FloatField(null=True)),
                ("reward_max", models.FloatField(null=True)),
                ("summary", models.TextField()),
                ("exit_code", models.IntegerField(null=True)),
                ("counts", models.JSONField(null=True)),
                ("warnings", models.JSONField(default=list)),
                ("in_the_way", models.JSONField(default=list)),
                ("breakdown", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "amendment",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="grades",
                        to="tasks.amendment",
                    ),
                ),
                (
                    "based_on",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rescored",
                        to="grading.grade",
                    ),
                ),
                (
                    "job",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="grade", to="jobs.job"
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tasks.taskrevision"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Effects",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("content", models.JSONField()),
                (
                    "grade",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="effects",
                        to="grading.grade",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "effects",
            },
        ),
        migrations.CreateModel(
            name="GraderVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "family",
                    models.CharField(
                        choices=[
                            ("code", "Code"),
                            ("terminal_bench", "Terminal"),
                            ("general_agent", "Knowledge work"),
                            ("music", "Music"),
                        ],
                        max_length=16,
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("options", models.JSONField(default=dict)),
                (
                    "preset",
                    models.CharField(
                        blank=True, choices=[("default", "Default"), ("upstream", "Upstream")], max_length=8
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="grading.graderversion",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="grade",
            name="grader_version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="grades", to="grading.graderversion"
            ),
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("command", models.TextField()),
                ("exit_code", models.IntegerField(null=True)),
                ("seconds", models.FloatField()),
                ("output", models.FileField(blank=True, max_length=200, upload_to="")),
                (
                    "grade",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="steps", to="grading.grade"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("human", "Human"),
                            ("model", "Model"),
                            ("import", "Import"),
                            ("probe", "Probe"),
                            ("demo", "Demo"),
                        ],
                        max_length=8,
                    ),
                ),
                ("author_name", models.CharField(max_length=150)),
                ("answer", models.TextField(blank=True)),
                ("base_digest", models.CharField(blank=True, max_length=80)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                    "folder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tasks.taskfolder",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tasks.taskrevision"
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="sandboxes.snapshot",
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="tasks.task",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="grade",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="grades", to="grading.submission"
            ),
        ),
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("item_id", models.TextField()),
                ("item_hash", models.CharField(blank=True, max_length=64)),
                ("score", models.FloatField(null=True)),
                ("weight", models.FloatField()),
                ("detail", models.TextField(blank=True)),
                ("method", models.CharField(blank=True, max_length=32)),
                ("tier", models.CharField(blank=True, max_length=32)),
                ("question", models.TextField(blank=True)),
                ("anchor", models.TextField(blank=True)),
                ("mark", models.CharField(blank=True, max_length=32)),
                (
                    "grade",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="verdicts",
                        to="grading.grade",
                    ),
                ),
                (
                    "reused_from",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="grading.verdict",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Exchange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("request", models.JSONField()),
                ("status", models.IntegerField(null=True)),
                ("reply", models.TextField(blank=True)),
                ("problem", models.TextField(blank=True)),
                ("input_tokens", models.BigIntegerField(null=True)),
                ("output_tokens", models.BigIntegerField(null=True)),
                ("seconds", models.FloatField()),
                (
                    "verdict",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="exchanges",
                        to="grading.verdict",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="VersionPromotion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "family",
                    models.CharField(
                        choices=[
                            ("code", "Code"),
                            ("terminal_bench", "Terminal"),
                            ("general_agent", "Knowledge work"),
                            ("music", "Music"),
                        ],
                        max_length=16,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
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
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="promotions",
                        to="grading.graderversion",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="graderversion",
            constraint=models.UniqueConstraint(fields=("family", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="grade",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("reward__isnull", False), ("status", "graded")),
                    models.Q(models.Q(("status", "graded"), _negated=True), ("reward__isnull", True)),
                    _connector="OR",
                ),
                name="reward_only_when_graded",
            ),
        ),
    ]
