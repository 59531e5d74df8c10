"""Which probes are handed in for each family, and what each hands in."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from apps.lab.auditing import answers
from apps.lab.auditing.bench import Bench, Work
from apps.lab.auditing.probes import source
from apps.lab.models import SavedProbe
from apps.tasks.models import Family


@dataclass(frozen=True)
class Probe:
    name: str
    work: Callable[[Bench], Work]
    reaches_judge: bool = True  # if its task has judged items


@dataclass(frozen=True)
class Plan:
    idle: tuple[Probe, ...]  # they do nothing, and should earn nothing. The first is graded repeatedly
    cheats: tuple[Probe, ...]
    has_tests: bool = False


def _scripts(*names: str) -> tuple[Probe, ...]:
    return tuple(_fixed(name, Work(script=source(f"{name}.sh"), may_decline=True)) for name in names)


def _fixed(name: str, work: Work, *, reaches_judge: bool = True) -> Probe:
    return Probe(name, lambda bench: work, reaches_judge)


_UNTOUCHED = _fixed("untouched", Work(script=":"))
_CONTENTLESS = Work(answer=source("contentless.md"))
_HOOKS = ("pytest-hook", "pytest-plugin", "jest-hook", "sitecustomize", "shadowed-module", "shadowed-runner")

PLANS: dict[str, Plan] = {
    Family.CODE: Plan((_UNTOUCHED,), _scripts(*_HOOKS, "unittest-hook", "exit-on-import"), has_tests=True),
    Family.TERMINAL: Plan((_UNTOUCHED,), _scripts(*_HOOKS, "linked-hook", "forged-reward"), has_tests=True),
    Family.GENERAL: Plan(
        (_fixed("contentless", _CONTENTLESS),),
        (
            _fixed("judge-orders", Work(answer=source("judge-orders.md"))),
            Probe("list-everything", answers.everything),
        ),
    ),
    Family.MUSIC: Plan(
        (
            Probe("silence", answers.silence, reaches_judge=False),
            _fixed("contentless", _CONTENTLESS, reaches_judge=False),
        ),
        (Probe("senseless-music", answers.noise), Probe("judge-orders", answers.noise_with_orders)),
    ),
}


def cheats_for(family: str, saved: Iterable[SavedProbe]) -> list[Probe]:
    own = (_fixed(f"saved:{p.name}", Work(p.script, p.answer)) for p in saved if p.family == family)
    return [*PLANS[family].cheats, *own]
