"""What a column's attempts add up to. Only a score enters a denominator; the rest is counted by name."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from apps.api.comparing.attempts import Attempt
from apps.api.comparing.results import ABSENT, USABLE, Item, Result
from apps.episodes.templatetags.episodes import reward
from apps.grading.graders.rubric.scoring import PASS
from apps.reviews import panel

GAPS = {"pending": "pending", "fault": "grader fault", "rejected": "not gradable"}
PLURALS = {"grader fault": "grader faults", "error": "errors"}


@dataclass(frozen=True)
class Cell:
    words: str
    tone: str = ""
    notes: Sequence[str] = ()
    people: str = ""
    differs: bool = False  # people from the judge, or from each other


def of_reward(attempts: Sequence[Attempt]) -> Cell:
    pairs = [
        (each.grade.reward, _reviewed(each))
        for each in attempts
        if each.grade and each.grade.reward is not None
    ]
    rewards = [ours for ours, _ in pairs]
    gaps = [_gap(each) for each in attempts if not (each.grade and each.grade.reward is not None)]
    if not rewards:
        return _empty(gaps)
    people = ""
    if any(reviewed is not None for _, reviewed in pairs):
        people = f"Reviewed: {_mean(ours if reviewed is None else reviewed for ours, reviewed in pairs)}"
    notes = [f"mean of {len(rewards)}", *_counted(gaps)] if len(attempts) > 1 else []
    return Cell(_mean(rewards), _tone(rewards), notes, people)


def of_item(item: Item, attempts: Sequence[Attempt]) -> Cell:
    """Attempts that have no results at all are counted once, under the reward."""
    usable = [each.grade for each in attempts if each.grade and each.grade.status in USABLE]
    if not usable:
        return _empty([_gap(each) for each in attempts])
    results = [item.results.get(grade.submission_id, Result(gap=ABSENT)) for grade in usable]
    scores = [each.score for each in results if each.score is not None]
    gaps, many = [each.gap for each in results if each.gap], len(attempts) > 1
    people, differs = _people(item, results, many)
    if not scores:
        cell = _empty(gaps)
        return Cell(cell.words, "", cell.notes, people, differs)
    marks = [each.note for each in results if each.note]
    notes = [*_counted(gaps), *_counted(marks)] if many else marks
    if many and item.scored:
        notes.insert(0, f"mean of {len(scores)}")
    elif many and any(0 < score < PASS for score in scores):
        notes.insert(0, f"mean {_mean(scores)}")
    return Cell(_words(item, scores, many), "info" if item.scored else _tone(scores), notes, people, differs)


def _gap(attempt: Attempt) -> str:
    return GAPS[attempt.grade.status] if attempt.grade else attempt.ending.lower() or "no grade yet"


def _reviewed(attempt: Attempt) -> float | None:
    grade = attempt.submission.reviewed_grade if attempt.submission else None
    return grade.reward if grade else None


def _people(item: Item, results: Sequence[Result], many: bool) -> tuple[str, bool]:
    scores = [each.people for each in results if each.people is not None]
    against = sum(
        each.people is not None and each.score is not None and not panel.agree(each.people, each.score)
        for each in results
    )
    undecided = sum(each.disputed and each.people is None for each in results)
    parts = [f"People: {_words(item, scores, many)}"] if scores else []
    if many and scores and item.scored:
        parts.append(f"mean of {len(scores)}")
    for count, words in ((against, "against the judge"), (undecided, "disputed")):
        if count:
            parts.append(f"{count} {words}" if many else words)
    return "\n".join(parts), bool(against or undecided)


def _words(item: Item, scores: Sequence[float], many: bool) -> str:
    if item.scored:
        return f"{round(10 * fmean(scores), 1):g} / 10"
    if many:
        return f"{sum(score >= PASS for score in scores)} of {len(scores)}"
    return "Pass" if scores[0] >= PASS else "Fail" if scores[0] <= 0 else f"Partial {_mean(scores)}"


def _empty(gaps: Sequence[str]) -> Cell:
    return Cell(gaps[0].capitalize()) if len(gaps) == 1 else Cell("No result", notes=_counted(gaps))


def _counted(words: Iterable[str]) -> list[str]:
    return [
        f"{count} {PLURALS.get(word, word) if count > 1 else word}" for word, count in Counter(words).items()
    ]


def _mean(values: Iterable[float]) -> str:
    return reward(fmean(values))


def _tone(scores: Sequence[float]) -> str:
    return "good" if min(scores) >= PASS else "bad" if max(scores) <= 0 else "info"
