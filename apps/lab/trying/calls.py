"""What a grade will ask of the judge, worked out before anything is run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from apps.grading.graders.abc.analysis import analyse
from apps.grading.graders.abc.grader import MUSICALITY
from apps.grading.graders.abc.options import MusicOptions
from apps.grading.graders.outcome import Item
from apps.grading.graders.rubric.scoring import PASS, is_left_out
from apps.grading.models import Submission
from apps.grading.versions import Terms
from apps.tasks import amendments
from apps.tasks.models import Family
from apps.tasks.music.reading import constraints_of
from apps.tasks.specs import MusicSpec


@dataclass(frozen=True)
class Questions:
    hashes: dict[str, str] = field(default_factory=dict)  # by item id
    certain: bool = True  # not if a rule has yet to run whose failure would spare the judge


def questions_of(submission: Submission, terms: Terms, repeated: Sequence[Item] = ()) -> Questions:
    """Uses prefetched grades."""
    count = JUDGED.get(submission.task.family)
    return count(submission, terms, repeated) if count else Questions()


def _of_rubric(submission: Submission, terms: Terms, repeated: Sequence[Item]) -> Questions:
    if submission.folder is None or not submission.answer.lstrip("\ufeff").strip():
        return Questions()
    items = amendments.amended_rubric(submission.folder, terms.changes).items
    known = {item.id: item.score for item in repeated}
    gates = [known.get(item.id) for item in items if item.gate and item.method == "rule"]
    if any(score is not None and score < PASS for score in gates):
        return Questions()
    asked = (item for item in items if item.method == "llm" and not is_left_out(item))
    return Questions({item.id: item.hash for item in asked if item.id not in known}, None not in gates)


def _of_piece(submission: Submission, terms: Terms, repeated: Sequence[Item]) -> Questions:
    is_asked = not repeated and _passes_gate(submission, terms)
    return Questions({MUSICALITY.id: MUSICALITY.hash} if is_asked else {})


def _passes_gate(submission: Submission, terms: Terms) -> bool:
    """No option of a version moves the gate, so a grade under the same amendment spares the analysis."""
    amendment = terms.amendment.pk if terms.amendment else None
    for grade in sorted(submission.grades.all(), key=lambda grade: -grade.pk):
        if grade.amendment_id == amendment and (verdicts := grade.verdicts.all()):
            return any(verdict.is_judged for verdict in verdicts)
    spec, options = submission.revision.spec, MusicOptions.model_validate(terms.version.options)
    assert isinstance(spec, MusicSpec)
    analysis = analyse(submission.answer, constraints_of(spec, terms.changes), options)
    return analysis.gate and analysis.substance > 0


JUDGED: dict[str, Callable[[Submission, Terms, Sequence[Item]], Questions]] = {
    Family.GENERAL: _of_rubric,
    Family.MUSIC: _of_piece,
}
