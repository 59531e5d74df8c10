"""Looking for one submission that grades differently."""

from django.db.models import F, Max, Min, QuerySet

from apps.grading.models import Grade, Origin
from apps.lab.auditing import blame, judgments
from apps.lab.auditing.bench import Bench
from apps.lab.auditing.judgments import NEEDS_JUDGE, Judgment, State


def repeat(bench: Bench, first: Grade) -> Judgment:
    """It stops at the first difference, and counts the grades that an interrupted run left."""
    if seen := _on_record(bench):
        return seen
    wanted = bench.result.audit.repeats
    if first.status == Grade.Status.FAULT:
        return Judgment(State.FAULT, "There was no grade to repeat.")
    if not wanted:
        return Judgment(State.NOT_RUN, "The audit was started with no repeats.")
    earlier = list(alike(bench).filter(submission=first.submission, pk__gt=first.pk, status=first.status))
    for number in range(wanted):
        again = earlier[number] if number < len(earlier) else bench.grade(first.submission)
        if again.status == Grade.Status.FAULT and not blame.gave_no_reward(again):
            return Judgment(State.FAULT, again.summary, again)
        if difference := judgments.of_difference(first, again):
            return difference
    if first.status == Grade.Status.PENDING:
        return Judgment(
            State.NOT_RUN, f"{NEEDS_JUDGE} The other checks gave {wanted + 1} equal grades.", first
        )
    return Judgment(State.CLEAN, f"{wanted + 1} grades are equal.", first)


def alike(bench: Bench) -> QuerySet[Grade]:
    return Grade.objects.filter(
        submission__task=bench.task,
        revision=bench.task.revision,
        grader_version=bench.terms.version,
        amendment=bench.terms.amendment,
        kind=Grade.Kind.OFFICIAL,
        based_on=None,
    ).exclude(submission__origin=Origin.DEMO)


def _on_record(bench: Bench) -> Judgment | None:
    """Anybody's submission that has had two rewards under these terms."""
    graded = alike(bench).filter(status=Grade.Status.GRADED)
    spans = graded.values("submission").annotate(low=Min("reward"), high=Max("reward"))
    for span in spans.filter(low__lt=F("high")).order_by("submission")[:1]:
        first, *later = graded.filter(submission=span["submission"]).order_by("pk")
        return judgments.of_difference(first, next(each for each in later if each.reward != first.reward))
    return None
