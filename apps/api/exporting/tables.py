"""What can be exported: each kind's columns, and its rows a slice at a time."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce, NullIf

from apps.batching import batched
from apps.episodes import baselines
from apps.episodes.models import Episode
from apps.grading.models import Grade, Origin, Submission, Verdict
from apps.reviews.agreement import rows as votes
from apps.reviews.dashboard.attempts import official
from apps.reviews.models import Batch, Item

Row = dict[str, Any]
Columns = Mapping[str, type]  # `object` is any JSON
AT_ONCE = 1000


@dataclass(frozen=True)
class Selection:
    batch: Batch | None = None
    family: str = ""
    origin: str = ""  # blank for all but examples


@dataclass(frozen=True)
class Table:
    """Every table has the columns `task` and `submission`."""

    about: str
    columns: Columns
    records: Callable[[Selection], QuerySet[Any]]  # in order
    read: Callable[[list[Any]], list[Row]]  # from the records' keys

    def slices(self, selection: Selection) -> Iterator[list[Row]]:
        """Only the keys are held throughout, and no cursor stays open, so the caller may write meanwhile."""
        keys = list(self.records(selection).values_list("pk", flat=True))
        for some in batched(keys, AT_ONCE):
            yield self.read(some)


def _table(
    about: str,
    every: Callable[[], QuerySet[Any]],
    match: Callable[[Selection], Q],
    **sources: tuple[type, Any],
) -> Table:
    """Each column is a type, and a field's path or an expression."""

    def read(keys: list[Any]) -> list[Row]:
        found = every().filter(pk__in=keys).values_list(*(source for _, source in sources.values()))
        return [
            {
                name: str(value) if name in texts and value is not None else value
                for name, value in zip(sources, row, strict=True)
            }
            for row in found
        ]

    columns = {name: kind for name, (kind, _) in sources.items()}
    texts = {name for name, kind in columns.items() if kind is str}
    return Table(about, columns, lambda selection: every().filter(match(selection)), read)


def _matching(path: str, batch: str = "episodes__claim__entry__batch") -> Callable[[Selection], Q]:
    """`path` leads to the submission or the episode."""

    def match(selection: Selection) -> Q:
        wanted = {batch: selection.batch, "task__family": selection.family, "origin": selection.origin}
        named = Q(**{path + name: value for name, value in wanted.items() if value})
        return named if selection.origin else named & ~Q(**{f"{path}origin": Origin.DEMO})

    return match


def _episodes() -> QuerySet[Episode]:
    reviewed = Grade.objects.filter(kind=Grade.Kind.REVIEWED, based_on=OuterRef("base")).order_by("-pk")
    refused = Submission.objects.filter(
        episodes=OuterRef("pk"), grades__kind=Grade.Kind.OFFICIAL, grades__status=Grade.Status.REJECTED
    )
    refusals = refused.values("episodes").annotate(count=Count("pk", distinct=True)).values("count")
    return (
        Episode.objects.filter(debugged=None)
        .alias(
            objection=baselines.objection(),
            base=Coalesce(official("based_on"), official("pk"), output_field=Grade._meta.pk),
        )
        .alias(reviewed=Subquery(reviewed.values("reward")[:1]), refusals=Coalesce(Subquery(refusals), 0))
        .order_by("created_at", "pk")
    )


def _of_grade(grade: str) -> dict[str, tuple[type, Any]]:
    """The columns that grades and verdicts share. `grade` is the path to it."""
    submission = f"{grade}submission"
    return {
        "submission": (str, submission),
        "episode": (str, Subquery(Episode.objects.filter(submissions=OuterRef(submission)).values("pk")[:1])),
        "task": (str, f"{submission}__task"),
        "family": (str, f"{submission}__task__family"),
        "origin": (str, f"{submission}__origin"),
        "author": (str, f"{submission}__author_name"),
        "kind": (str, f"{grade}kind"),
        "current": (bool, Coalesce(Q(**{f"{grade}pk": official("pk", submission)}), False)),
        "based_on": (int, f"{grade}based_on"),
        "grader_version": (int, f"{grade}grader_version__number"),
    }


TABLES = {
    "episodes": _table(
        "One row for each attempt, with its time, assessment and reward, and whether it is a baseline.",
        _episodes,
        _matching("", "claim__entry__batch"),
        episode=(str, "pk"),
        task=(str, "task"),
        family=(str, "task__family"),
        language=(str, "task__language"),
        revision=(str, "revision"),
        origin=(str, "origin"),
        solver=(str, "solver_name"),
        batch=(int, "claim__entry__batch"),
        batch_name=(str, "claim__entry__batch__name"),
        purpose=(str, "purpose"),
        exposed=(bool, "exposed"),
        baseline=(bool, Q(objection="")),
        not_baseline_reason=(str, NullIf(F("objection"), Value(""))),
        state=(str, "state"),
        reason=(str, "reason"),
        seconds=(float, "banked_seconds"),
        time_limit_seconds=(int, "time_limit"),
        live_checks=(bool, "live_checks"),
        saw_live_checks=(bool, "saw_live_checks"),
        refusals=(int, F("refusals")),
        confidence=(int, "assessment__confidence"),
        fair=(str, "assessment__fair"),
        comment=(str, "assessment__comment"),
        submission=(str, "accepted"),
        grade=(int, official("pk")),
        status=(str, official("status")),
        reward=(float, official("reward")),
        reviewed_reward=(float, F("reviewed")),
        created_at=(datetime, "created_at"),
        ended_at=(datetime, "ended_at"),
        notes=(str, "notes"),
        answer=(str, "accepted__answer"),
    ),
    "grades": _table(
        "Every grade of every submission, with regrades and reviewed rewards, but not the lab's drafts.",
        lambda: Grade.objects.exclude(kind=Grade.Kind.DRAFT).order_by("pk"),
        _matching("submission__"),
        grade=(int, "pk"),
        **_of_grade(""),
        revision=(str, "revision"),
        amendment=(int, "amendment__number"),
        status=(str, "status"),
        reward=(float, "reward"),
        reward_min=(float, "reward_min"),
        reward_max=(float, "reward_max"),
        summary=(str, "summary"),
        exit_code=(int, "exit_code"),
        counts=(object, "counts"),
        warnings=(object, "warnings"),
        created_at=(datetime, "created_at"),
        answer=(str, "submission__answer"),
    ),
    "verdicts": _table(
        "Each check and rubric item of those grades, with its question and anchor.",
        lambda: Verdict.objects.exclude(grade__kind=Grade.Kind.DRAFT).order_by("pk"),
        _matching("grade__submission__"),
        grade=(int, "grade"),
        **_of_grade("grade__"),
        rubric_item=(str, "item_id"),
        item_hash=(str, "item_hash"),
        method=(str, "method"),
        tier=(str, "tier"),
        weight=(float, "weight"),
        score=(float, "score"),
        mark=(str, "mark"),
        detail=(str, "detail"),
        question=(str, "question"),
        anchor=(str, "anchor"),
    ),
    "votes": Table(
        "Votes and settlements, with the judge's verdicts on the same items. The agreement command reads it.",
        votes.COLUMNS,
        lambda selection: Item.objects.filter(
            votes.is_reviewed(), _matching("submission__")(selection)
        ).order_by("pk"),
        lambda keys: list(votes.vote_rows(Item.objects.filter(pk__in=keys))),
    ),
}
