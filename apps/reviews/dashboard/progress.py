"""Where each of a batch's wanted attempts stands, and how the submitted ones came in."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils import dateformat, timezone

from apps.accounts.models import User
from apps.charts import Chart, Part
from apps.plurals import counted
from apps.reviews.batches import claims
from apps.reviews.batches.offering import WITHDRAWN
from apps.reviews.dashboard.attempts import Attempt, Outcome
from apps.reviews.models import Batch, Claim
from apps.tasks.browsing import LANGUAGES

TONES = {
    Outcome.GRADED: "good",
    Outcome.WITHHELD: "muted striped",
    Outcome.PENDING: "good striped",
    Outcome.FAULT: "bad",
    Outcome.GIVEN_UP: "warn",
    Outcome.EXPIRED: "warn striped",
    Outcome.FAILED: "bad striped",
    Outcome.OPEN: "info",
}
RELEASES = {
    claims.NOT_STARTED: "that did not start",
    claims.EXPOSED: "whose solver was exposed",
    claims.EXPIRED: "whose claim expired",
}
COLUMNS = 10


@dataclass(frozen=True)
class Progress:
    title: str
    chart: Chart
    history: Chart | None
    period: str
    returned: list[Part] = field(default_factory=list)  # attempts that hold no place
    unreadable: list[tuple[str, int]] = field(default_factory=list)  # a language and its unfinished tasks


def of_all(attempts: Sequence[Attempt]) -> Progress:
    return Progress(counted(len(attempts), "episode"), Chart(_parts(attempts)), *history(attempts))


def of_batch(batch: Batch, attempts: Sequence[Attempt]) -> Progress:
    """The parts of its chart add up to the attempts wanted."""
    freed = Claim.objects.filter(entry__batch=batch, released_at__isnull=False)
    released = dict(freed.values_list("episode", "reason"))
    held = [each for each in attempts if each.id not in released]
    taken = Counter(each.task for each in held)
    read = {
        code
        for codes in User.objects.filter(is_active=True).values_list("languages", flat=True)
        for code in codes
    }
    tasks = batch.entries.values_list("task", "task__language", "task__standing")
    free = withdrawn = unread = 0
    languages: Counter[str] = Counter()
    for task, language, standing in tasks:
        left = max(batch.attempts - taken[task], 0)
        if standing in WITHDRAWN:
            withdrawn += left
        elif language in read:
            free += left
        elif left:
            unread += left
            languages[LANGUAGES.get(language, language)] += 1
    blocked = [
        Part("that nobody can read", unread, "muted"),
        Part("on withdrawn tasks", withdrawn, "info striped"),
    ]
    parts = [*_parts(held), Part("free", free, "empty-part"), *(part for part in blocked if part.count)]
    wanted, done = len(tasks) * batch.attempts, len(_endings(held))
    return Progress(
        f"{done:,} of {counted(wanted, 'attempt')} done: "
        f"{batch.attempts} wanted on each of {counted(len(tasks), 'task')}",
        Chart(parts),
        *history(held, wanted),
        returned=[Part(RELEASES.get(why, why), count) for why, count in Counter(released.values()).items()],
        unreadable=languages.most_common(),
    )


def history(attempts: Sequence[Attempt], goal: int = 0) -> tuple[Chart | None, str]:
    """The running total of attempts done, at the end of each period up to the last that had any."""
    moments = sorted(_endings(attempts))
    if not moments:
        return None, ""
    last: datetime = timezone.localtime(moments[-1]).replace(minute=0, second=0, microsecond=0)
    if last - moments[0] <= timedelta(hours=COLUMNS - 1):
        end, step, form, unit = last + timedelta(hours=1), timedelta(hours=1), "H:i", "hour"
    else:
        end, form, unit = last.replace(hour=0) + timedelta(days=1), "j M", "day"
        step = timedelta(days=-((moments[0] - end) // timedelta(days=COLUMNS)))
    ends = [each for back in reversed(range(COLUMNS)) if (each := end - back * step) > moments[0]]
    start = timedelta(hours=1) if unit == "hour" else timedelta(days=1)
    parts = [Part(dateformat.format(each - start, form), bisect_left(moments, each), "good") for each in ends]
    return Chart(parts, goal), f"by the end of the {unit}, in UTC"


def _endings(attempts: Sequence[Attempt]) -> list[datetime]:
    return [each.ended_at for each in attempts if each.ended_at and each.outcome != Outcome.FAILED]


def _parts(attempts: Sequence[Attempt]) -> list[Part]:
    counts = Counter(each.outcome for each in attempts)
    return [
        Part(str(outcome.label), counts[outcome], TONES[outcome]) for outcome in Outcome if counts[outcome]
    ]
