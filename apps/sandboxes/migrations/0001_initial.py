import uuid

import django.db.models.deletion
from django.db import migrations, models

import apps.sandboxes.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("tasks", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default=apps.sandboxes.models.new_installation_id, max_length=12)),
            ],
        ),
        migrations.CreateModel(
            name="Layer",
            fields=[
                ("digest", models.CharField(max_length=80, primary_key=True, serialize=False)),
                ("file", models.FileField(max_length=200, upload_to="")),
            ],
        ),
        migrations.CreateModel(
            name="Scratch",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("engine", models.CharField(default="default", max_length=64)),
                ("lease_until", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="BaseImage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("engine", models.CharField(default="default", max_length=64)),
                ("reference", models.CharField(max_length=300)),
                ("digest", models.CharField(max_length=80)),
                ("repo_digest", models.CharField(blank=True, max_length=400)),
                ("layers", models.JSONField()),
                ("pulled", models.BooleanField()),
                ("used_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("engine", "digest"), name="one_row_per_base")
                ],
            },
        ),
        migrations.CreateModel(
            name="Sandbox",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("engine", models.CharField(default="default", max_length=64)),
                ("cwd", models.CharField(max_length=300)),
                ("allowance", models.JSONField()),
                ("live", models.BooleanField(default=True)),
                ("prepared_image", models.CharField(blank=True, max_length=80)),
                ("environment", models.JSONField(default=dict)),
                ("first_started_at", models.DateTimeField(null=True)),
                ("disk_bytes", models.BigIntegerField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("removed_at", models.DateTimeField(null=True)),
                (
                    "base",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="sandboxes",
                        to="sandboxes.baseimage",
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
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("layers", models.JSONField()),
                ("keep", models.BooleanField()),
                ("recipe", models.JSONField(null=True)),
                ("archived_at", models.DateTimeField(null=True)),
                ("databases", models.FileField(blank=True, max_length=200, upload_to="")),
                ("diff", models.FileField(blank=True, max_length=200, upload_to="")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("used_at", models.DateTimeField(auto_now_add=True)),
                (
                    "base",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="snapshots",
                        to="sandboxes.baseimage",
                    ),
                ),
                (
                    "sandbox",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="snapshots",
                        to="sandboxes.sandbox",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="sandbox",
            name="source",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="sandboxes.snapshot",
            ),
        ),
    ]
