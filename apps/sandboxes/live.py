"""A solver's sandbox: its place under the cap, and its container."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import partial

from django.db import transaction
from django.utils import timezone

from apps.jobs.progress import Progress
from apps.sandboxes import bases, names, placement, systems
from apps.sandboxes.engine.connection import using
from apps.sandboxes.engine.containers import Container, running_sizes
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.limits import limits_for
from apps.sandboxes.models import Sandbox, Snapshot
from apps.sandboxes.preparation import TERMINAL_ENV, SetUp, prepare
from apps.sandboxes.shell import script, source
from apps.tasks import folders
from apps.tasks.models import TaskRevision
from apps.tasks.specs import SandboxSpec


@dataclass(frozen=True)
class Seed:
    """Work that a new sandbox holds from the start."""

    image: str
    databases: Mapping[str, bytes] | None


def container_of(sandbox: Sandbox) -> Container:
    return Container(sandbox.container, sandbox.engine)


@transaction.atomic
def reserve(spec: SandboxSpec, *, source: Snapshot | None = None, prepared_on: Iterable[str] = ()) -> Sandbox:
    """`source` is a snapshot that it will be made from. `prepared_on` names engines that have set it up."""
    engine = placement.for_sandbox(spec.image, source, prepared_on)
    allowance = asdict(limits_for(spec))
    sandbox = Sandbox.objects.create(engine=engine, cwd=spec.cwd, allowance=allowance, live=False)
    take_place(sandbox)
    return sandbox


@transaction.atomic
def take_place(sandbox: Sandbox) -> None:
    placement.require_place(sandbox)
    _update(sandbox, live=True)


def leave_place(sandbox: Sandbox) -> None:
    _update(sandbox, live=False)


def start(
    sandbox: Sandbox, revision: TaskRevision, set_up: SetUp, progress: Progress, seed: Seed | None = None
) -> None:
    """Create the containers on first use; afterwards start them afresh, with their files as they were."""
    with using(sandbox.engine):
        _start(sandbox, revision, set_up, progress, seed)


def _start(
    sandbox: Sandbox, revision: TaskRevision, set_up: SetUp, progress: Progress, seed: Seed | None
) -> None:
    container = container_of(sandbox)
    is_new = sandbox.first_started_at is None
    if is_new:
        _prepare(sandbox, revision, set_up, progress)
    elif container.status() == "missing":
        raise SandboxError(
            "The engine no longer has this sandbox, so its files are gone. Give the episode up."
        )
    else:
        stop(sandbox)
    # The systems own the loopback. The other way round, restarting the solver's container would cut them off.
    if sandbox.folder:
        systems.start(sandbox, progress, seed.databases if seed else None)
    progress("Starting the sandbox")
    if is_new:
        _launch(sandbox, seed.image if seed else sandbox.prepared_image, shell_environment(sandbox, set_up))
    else:
        container.start()


def start_furnished(sandbox: Sandbox, image: str) -> None:
    """The first start of a sandbox that has an image and an environment of its own, and no set-up."""
    _update(sandbox, prepared_image=image)
    _launch(sandbox, image, sandbox.environment)


def shell_environment(sandbox: Sandbox, set_up: SetUp) -> Mapping[str, str]:
    return sandbox.environment or {**TERMINAL_ENV, **set_up.env}


def _launch(sandbox: Sandbox, image: str, environment: Mapping[str, str]) -> None:
    container = container_of(sandbox)
    variables = (f"{name}={value}" for name, value in environment.items())
    create = partial(
        container.create,
        image,
        script("main-shell", sandbox.cwd, sandbox.mark_key, source("marks"), *variables),
        sandbox.limits,
        names.labels("sandbox"),
        tty=True,
        network=f"container:{sandbox.systems_container}" if sandbox.folder else "none",
    )
    try:
        create()
    except SandboxError:
        if container.status() == "missing":
            raise
        container.remove()  # an interrupted start has left it
        create()
    container.start()
    _update(sandbox, first_started_at=container.started_at())


def _prepare(sandbox: Sandbox, revision: TaskRevision, set_up: SetUp, progress: Progress) -> None:
    spec = revision.spec
    assert isinstance(spec, SandboxSpec)
    if set_up.systems and sandbox.folder is None:
        _update(sandbox, folder=folders.obtain(revision.task, progress))
    base = sandbox.source.base if sandbox.source else bases.obtain(spec.image, progress)
    prepared = ""
    try:
        prepared = prepare(base, set_up, sandbox.cwd, sandbox.limits, progress, sandbox.folder)
    finally:
        _update(sandbox, base=base, prepared_image=prepared)


def pause(sandbox: Sandbox) -> None:
    for container in _containers(sandbox):
        container.pause()


def unpause(sandbox: Sandbox) -> None:
    for container in reversed(_containers(sandbox)):
        container.unpause()


def stop(sandbox: Sandbox) -> None:
    for container in _containers(sandbox):
        container.stop()


def remove(sandbox: Sandbox) -> None:
    for container in _containers(sandbox):
        container.remove()
    _update(sandbox, live=False, removed_at=timezone.now())


def measure(sandbox: Sandbox) -> None:
    _note_size(sandbox, sum(container.disk_bytes() for container in _containers(sandbox)))


def measure_running(sandboxes: Iterable[Sandbox]) -> None:
    """Of the engine at hand, in one call."""
    sizes = running_sizes(names.ours(), f"{names.ROLE}=sandbox")
    for sandbox in sandboxes:
        if all(name in sizes for name in sandbox.containers):
            _note_size(sandbox, sum(sizes[name] for name in sandbox.containers))


def _note_size(sandbox: Sandbox, used: int) -> None:
    if used != sandbox.disk_bytes:
        _update(sandbox, disk_bytes=used)


def _containers(sandbox: Sandbox) -> list[Container]:
    return [Container(name, sandbox.engine) for name in sandbox.containers]


def _update(sandbox: Sandbox, **fields: object) -> None:
    for name, value in fields.items():
        setattr(sandbox, name, value)
    sandbox.save(update_fields=list(fields))
