"""What `doctor` looks at. It changes nothing, and each finding that is not fine comes with its remedy."""

import os
import shutil
from collections.abc import Iterator

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Count
from rich.filesize import decimal

from apps.families import FAMILIES
from apps.grading import versions
from apps.grading.graders import endpoints
from apps.tasks.models import Family, Standing, Task
from mimo_site import engine_diagnosis, team_diagnosis
from mimo_site.findings import Finding


def examine() -> list[Finding]:
    found = list(team_diagnosis.configuration())
    if settings.DATABASE_URL:
        found.append(database := team_diagnosis.database())
        if database.status == "problem":
            return found
    if settings.REDIS_URL:
        found += team_diagnosis.processes()
    if settings.MIMO_URL:
        found.append(team_diagnosis.address())
    found += engine_diagnosis.engines()
    return [*found, _home_disk(), *_data(), _judge(), _assets()]


def _home_disk() -> Finding:
    free = shutil.disk_usage(settings.MIMO_HOME).free
    detail = f"{decimal(free)} is free for {settings.MIMO_HOME}."
    if free < settings.MIMO_SPARE_DISK_MB * 2**20:
        return Finding("home disk", "problem", detail, "Free some space, or move MIMO_HOME to a larger disk.")
    return Finding("home disk", "ok", detail)


def _data() -> list[Finding]:
    try:
        _check_database()
        return [_tasks(), team_diagnosis.storage(), *_overruled_models()]
    except DatabaseError as error:
        detail = f"The database is damaged: {' '.join(str(error).split())}."
        return [Finding("data", "problem", detail, "Restore it from a backup.")]


def _check_database() -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            if (result := cursor.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                raise DatabaseError(result)


def _tasks() -> Finding:
    sample_count = Task.objects.filter(is_sample=True).count()
    imported = Task.objects.filter(is_sample=False).exclude(standing=Standing.DROPPED)
    counts = dict(imported.order_by().values_list("family").annotate(Count("pk")))
    if not sample_count and not counts:
        return Finding("data", "problem", "There are no tasks.", engine_diagnosis.RUN_SETUP)
    if not counts:
        remedy = "Run `mimo-console import_tasks --hub` for the dataset."
        return Finding("data", "warning", f"There are only the {sample_count} samples.", remedy)
    families = ", ".join(f"{count:,} {Family(name).label.lower()}" for name, count in counts.items())
    return Finding("data", "ok", f"Tasks: {families}; and {sample_count} samples.")


def _overruled_models() -> Iterator[Finding]:
    for family, support in FAMILIES.items():
        version, configured = versions.promoted(family), support.options().get("model")
        if version and (model := version.options.get("model", configured)) != configured:
            detail = (
                f"{Family(family).label} is judged by {model} and not by the server's {configured}, "
                f"as version {version.number} of its grader is promoted."
            )
            remedy = "Under Lab, Graders, promote the default or a draft that names the model you want."
            yield Finding("grader", "warning", detail, remedy)


def _judge() -> Finding:
    endpoint = endpoints.configured()
    if endpoint is None:
        detail = "No judge is configured, so grades that need one stay pending."
        remedy = "Set OPENAI_API_KEY or CHAT_API_KEY. Code and terminal tasks need neither."
        return Finding("judge", "warning", detail, remedy)
    if problem := endpoint.problem:
        return Finding("judge", "problem", problem, "Correct it, and start the server again.")
    detail = (
        f"{settings.MIMO_JUDGE_MODEL} at {endpoint.host}, with {endpoint.variable}, and "
        f"{settings.MIMO_MUSIC_JUDGE_MODEL} for music. It has not been tried."
    )
    for key, url in endpoints.PAIRS.items():
        if key != endpoint.variable and os.environ.get(url):
            remedy = f"{url} is not used: it goes with {key} alone, and OPENAI_API_KEY comes first."
            return Finding("judge", "warning", detail, remedy)
    return Finding("judge", "ok", detail)


def _assets() -> Finding:
    if any((settings.ASSETS_DIR / "static/dist").glob("*.js")):
        return Finding("assets", "ok", "The browser's scripts are bundled.")
    detail = "The browser's scripts are not bundled, so the terminal and the editor cannot load."
    return Finding("assets", "problem", detail, "Run `./scripts/start`, or `npm ci && npm run build`.")
