"""Which engine gets a sandbox, a job or a throwaway container. On one machine there is only `default`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from apps.jobs.models import Job
from apps.jobs.station import here
from apps.sandboxes import names, stored_bases
from apps.sandboxes.bases import LOCAL_PREFIX
from apps.sandboxes.engine import connection, images, remote
from apps.sandboxes.errors import BaseElsewhere, LostBase, NoEngine, SandboxesFull, UnknownEngine
from apps.sandboxes.models import DEFAULT_ENGINE, BaseImage, Engine, Sandbox, Snapshot

FULL = (
    "All {places} sandboxes{where} are in use. Finish an open episode, wait for one to be stopped, "
    "or raise MIMO_MAX_SANDBOXES."
)


def for_sandbox(image: str, source: Snapshot | None, prepared_on: Iterable[str]) -> str:
    """Within the transaction that takes the place."""
    if not settings.MIMO_TEAM:
        return DEFAULT_ENGINE
    # What a worker does in a sandbox of its own, such as applying a patch, stays on its machine.
    engines, only = Engine.objects.usable(), here.engine
    if source and not only:
        able = _able_to_remake(source, engines)
        engines = [engine for engine in engines if engine in able or engine.name == source.sandbox.engine]
        only = "" if able else source.sandbox.engine
    if only:
        engines = [_member(only)]
        if obstacle := engines[0].obstacle:
            raise NoEngine(obstacle)
    if not engines:
        raise NoEngine(remote.team_problem())
    taken = _per_engine(Sandbox.objects.filter(live=True))
    if not (free := [engine for engine in engines if taken[engine.name] < engine.places]):
        places = sum(engine.places for engine in engines)
        raise SandboxesFull(FULL.format(places=places, where=f" of the engine {only}" if only else ""))
    if source:
        return _best(free, {source.sandbox.engine}, _holding(digest=source.base.digest))
    return _best(free, set(prepared_on), _having_pulled(image))


def require_place(sandbox: Sandbox) -> None:
    """Within the transaction that takes it."""
    others = Sandbox.objects.filter(live=True).exclude(pk=sandbox.pk)
    places, where = settings.MIMO_MAX_SANDBOXES, ""
    if settings.MIMO_TEAM:
        others = others.filter(engine=sandbox.engine)
        places, where = _member(sandbox.engine).places, f" of the engine {sandbox.engine}"
    if others.count() >= places:
        raise SandboxesFull(FULL.format(places=places, where=where))


def for_image(image: str) -> str:
    """Where a sandbox of this image is likely to be put."""
    engines = Engine.objects.usable()
    return _best(engines, _having_pulled(image)) if engines else ""


def for_container(sandbox: Sandbox) -> str:
    """Its jobs wait for its engine. If that has left the team, any worker can say so."""
    return sandbox.engine if Engine.objects.members().filter(pk=sandbox.engine).exists() else ""


def for_snapshot(snapshot: Snapshot) -> str:
    """The engine that made it; or, while that is away, one that can make it again."""
    home, engines = snapshot.sandbox.engine, Engine.objects.usable()
    if home in (engine.name for engine in engines):
        return home
    if able := _able_to_remake(snapshot, engines):
        return _least_busy(_with_base(snapshot.base, able) or able)
    return for_container(snapshot.sandbox) or _least_busy(
        _able_to_remake(snapshot, list(Engine.objects.members())) or engines
    )


def for_base(base: BaseImage) -> str:
    """An engine that has the image. The one that its row names may have gone."""
    return _least_busy(_with_base(base, Engine.objects.usable())) or base.engine


def least_busy() -> str:
    return _least_busy(Engine.objects.usable())


def some_engine() -> str:
    """Work that cannot do without an engine waits for one, where other work would try its luck."""
    return least_busy() or _least_busy(list(Engine.objects.members()))


def any_engine(job: Job) -> str:
    """The route of a job that may make containers, and minds not where."""
    return least_busy()


@contextmanager
def near(snapshot: Snapshot) -> Iterator[None]:
    """Use an engine that has the snapshot's image, if this process reaches one, unless one is in use."""
    name = connection.chosen()
    if settings.MIMO_TEAM and not name:
        home = snapshot.sandbox.engine
        best = for_snapshot(snapshot)
        hopeful = [here.engine, home if best == home else ""]
        name = next((each for each in hopeful if each and _has(each, snapshot)), "")
        if not name and best == home and not _is_kept(snapshot):
            name = home  # so that its absence is the error, and not a lack of the archive
        holders = set() if name else _holding(digest=snapshot.base.digest)
        if here.engine not in holders and best in holders and not connection.problem_of(best):
            name = best  # the base need not be pulled, and may have vanished upstream
        if not (name := name or here.engine or best):
            raise NoEngine(remote.team_problem())
    with connection.using(name), _minding_base(snapshot.base):
        yield


@contextmanager
def _minding_base(base: BaseImage) -> Iterator[None]:
    """Only trying shows that an image has vanished upstream. It is not lost while an engine has it."""
    try:
        yield
    except LostBase as error:
        holders = [engine.name for engine in _with_base(base, list(Engine.objects.members()))]
        if settings.MIMO_TEAM and holders and connection.current() not in holders:
            raise BaseElsewhere(str(base), holders[0]) from error
        raise


@contextmanager
def anywhere() -> Iterator[None]:
    if not (name := connection.current() or least_busy()):
        raise NoEngine(remote.team_problem())
    with connection.using(name):
        yield


def at_hand(field: str) -> Q:
    """Rows that name the engine in use. A single machine's engine answers for all that the store holds."""
    return Q(**{field: connection.current()}) if settings.MIMO_TEAM else Q()


def within_reach(sandbox: str) -> Q:
    """Rows whose sandbox, if they have one, would not have its jobs kept waiting."""
    if not settings.MIMO_TEAM:
        return Q()
    away = [engine.name for engine in Engine.objects.members() if not engine.is_usable]
    return ~Q(**{f"{sandbox}engine__in": away})


def lately_prepared(sandbox: str) -> Q:
    """Rows whose sandbox's prepared image has not yet been cleaned up."""
    return Q(**{f"{sandbox}first_started_at__gte": _kept_since()})


def _member(name: str) -> Engine:
    if engine := Engine.objects.members().filter(pk=name).first():
        return engine
    raise UnknownEngine(remote.STRANGER.format(name=name))


def _is_kept(snapshot: Snapshot) -> bool:
    """Outside its engine, though perhaps without its base."""
    return bool(snapshot.archived_at or snapshot.recipe)


def _able_to_remake(snapshot: Snapshot, engines: list[Engine]) -> list[Engine]:
    if not _is_kept(snapshot):
        return []
    # Neither an audit nor a single machine stores a base that no registry has.
    if stored_bases.is_irreplaceable(snapshot.base) and not stored_bases.is_stored(snapshot.base):
        return _with_base(snapshot.base, engines)
    return engines


def _with_base(base: BaseImage, engines: list[Engine]) -> list[Engine]:
    holders = _holding(digest=base.digest)
    return [engine for engine in engines if engine.name in holders]


def _has(engine: str, snapshot: Snapshot) -> bool:
    if connection.problem_of(engine):
        return False
    with connection.using(engine):
        return images.find(names.tag("snapshot", snapshot.pk.hex)) is not None


def _best(engines: list[Engine], *preferences: set[str]) -> str:
    taken = _per_engine(Sandbox.objects.filter(live=True))

    def rank(engine: Engine) -> list[float]:
        lacks = [engine.name not in preferred for preferred in preferences]
        return [*lacks, taken[engine.name] / max(engine.places, 1)]

    return min(engines, key=rank).name


def _least_busy(engines: list[Engine]) -> str:
    jobs = _per_engine(Job.objects.filter(state__in=Job.OPEN))
    return min((engine.name for engine in engines), key=jobs.__getitem__, default="")


def _per_engine(rows: QuerySet[Sandbox] | QuerySet[Job]) -> Counter[str]:
    return Counter(dict(rows.values_list("engine").annotate(Count("pk"))))


def _having_pulled(image: str) -> set[str]:
    """Every worker builds the console's own images, so having one of those is no advantage."""
    return set() if image.startswith(LOCAL_PREFIX) else _holding(reference=image, used_at__gte=_kept_since())


def _holding(**base: object) -> set[str]:
    return set(BaseImage.objects.filter(**base).values_list("engine", flat=True))


def _kept_since() -> datetime:
    return timezone.now() - timedelta(days=settings.MIMO_IMAGE_KEEP_DAYS)
