"""What `doctor` looks at. It changes nothing, and each finding that is not fine comes with its remedy."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import replace

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import Count
from rich.filesize import decimal

from apps.families import FAMILIES
from apps.grading import versions
from apps.grading.graders import endpoints
from apps.sandboxes import helper_image, local_images
from apps.sandboxes.engine.connection import address, using
from apps.sandboxes.engine.facts import Facts, facts
from apps.sandboxes.engine.pull import UNPACKED_PER_BYTE
from apps.sandboxes.engine.pull_errors import FREE_SPACE
from apps.sandboxes.engine.remote import NO_WORKER
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Engine
from apps.tasks import samples
from apps.tasks.models import Family, Standing, Task
from mimo_site import team_diagnosis
from mimo_site.findings import Finding

LARGEST_IMAGE_BYTES = 14 * 10**9  # compressed
RUN_SETUP = "Run `mimo-console setup`."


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
    found += _team_engines() if settings.MIMO_TEAM else _sandboxes()
    return [*found, _home_disk(), *_data(), _judge(), _assets()]


def _team_engines() -> Iterator[Finding]:
    """Each is reached from here, as a web process would."""
    engines = Engine.objects.members()
    if not engines:
        yield Finding("engine", "problem", "Nothing can be started or graded.", NO_WORKER)
    for engine in engines:
        if engine.obstacle:
            remedy = f"Mend it or, if it has gone for good, run `mimo-console retire_engine {engine}`."
            yield Finding("engine", "problem", engine.obstacle, remedy)
            continue
        with using(engine.name):
            found = list(_sandboxes(engine))
        yield from (replace(finding, detail=f"{engine}: {finding.detail}") for finding in found)


def _sandboxes(remote: Engine | None = None) -> Iterator[Finding]:
    try:
        host = facts()
        yield engine_finding(host, f"{address().source} ({address().url})")
        yield limits_finding(host)
        yield _images("Start its worker again, without --no-images." if remote else RUN_SETUP)
        yield engine_disk_finding(remote.free_bytes if remote else host.free_bytes())
    except SandboxError as error:
        yield Finding("engine", "problem", "Code and terminal tasks cannot be started or graded.", str(error))


def engine_finding(host: Facts, place: str) -> Finding:
    detail = f"Docker {host.version}, through {place}."
    if host.system != "linux":
        return Finding("engine", "problem", detail, "Switch Docker to Linux containers.")
    if host.architecture not in ("x86_64", "amd64"):
        remedy = "Tests may time out under emulation. For grades that count, use an x86-64 engine."
        return Finding("engine", "warning", f"{detail} Images are amd64; it is {host.architecture}.", remedy)
    if host.storage_driver == "vfs":
        remedy = "Keep the engine's data on ext4 or XFS (for the private engine, set MIMO_ENGINE_DIR)."
        return Finding("engine", "warning", f"{detail} It copies a whole image for each sandbox.", remedy)
    return Finding("engine", "ok", detail)


def limits_finding(host: Facts) -> Finding:
    if host.unsupported_limits:
        detail = f"The engine cannot enforce these limits: {', '.join(host.unsupported_limits)}."
        remedy = "Enable the memory, cpu and pids control groups; a rootless engine needs them delegated."
        return Finding("limits", "problem", detail, remedy)
    cpus, memory = settings.MIMO_SANDBOX_CPUS, settings.MIMO_SANDBOX_MEMORY_MB
    detail = (
        f"A sandbox gets {cpus:g} CPUs and {memory:,} MiB; "
        f"the engine has {host.cpus} CPUs and {host.memory_bytes // 2**20:,} MiB."
    )
    if cpus > host.cpus or memory * 2**20 > host.memory_bytes:
        remedy = "Give the engine more, or lower MIMO_SANDBOX_CPUS and MIMO_SANDBOX_MEMORY_MB."
        return Finding("limits", "warning", detail, remedy)
    return Finding("limits", "ok", detail)


def _images(remedy: str) -> Finding:
    stale = [tag for tag, context in samples.images().items() if not local_images.is_current(tag, context)]
    if not helper_image.is_current():
        stale.insert(0, helper_image.TAG)
    if stale:
        return Finding("images", "problem", f"Not built, or out of date: {', '.join(stale)}.", remedy)
    return Finding("images", "ok", "The helper image and the samples' images are built.")


def engine_disk_finding(free: int | None) -> Finding:
    if free is None:
        remedy = "Watch its free space yourself: one task's image can take tens of gigabytes."
        return Finding("engine disk", "warning", "The engine's disk cannot be seen from here.", remedy)
    spare = settings.MIMO_SPARE_DISK_MB * 2**20
    largest = LARGEST_IMAGE_BYTES * (1 + UNPACKED_PER_BYTE) + spare
    detail = f"{decimal(free)} is free."
    if free < spare:
        return Finding("engine disk", "problem", f"{detail} No image can be pulled.", FREE_SPACE)
    if free < largest:
        detail = f"{detail} Pulling the largest image takes about {decimal(largest)}."
        return Finding("engine disk", "warning", detail, FREE_SPACE)
    return Finding("engine disk", "ok", detail)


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
        return Finding("data", "problem", "There are no tasks.", RUN_SETUP)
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
