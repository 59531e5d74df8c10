"""What `doctor` looks at in a container engine: its kind, limits, images and disk."""

from collections.abc import Iterator
from dataclasses import replace

from django.conf import settings
from rich.filesize import decimal

from apps.sandboxes import helper_image, local_images
from apps.sandboxes.engine.connection import address, using
from apps.sandboxes.engine.facts import Facts, facts
from apps.sandboxes.engine.pull import UNPACKED_PER_BYTE
from apps.sandboxes.engine.pull_errors import FREE_SPACE
from apps.sandboxes.engine.remote import NO_WORKER
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.models import Engine
from apps.tasks import samples
from mimo_site.findings import Finding

LARGEST_IMAGE_BYTES = 14 * 10**9  # compressed
RUN_SETUP = "Run `mimo-console setup`."


def engines() -> Iterator[Finding]:
    return _team_engines() if settings.MIMO_TEAM else _sandboxes()


def _team_engines() -> Iterator[Finding]:
    """Each is reached from here, as a web process would."""
    members = Engine.objects.members()
    if not members:
        yield Finding("engine", "problem", "Nothing can be started or graded.", NO_WORKER)
    for engine in members:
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
