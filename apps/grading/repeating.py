"""Which stored verdicts a grade may repeat, because all that they depend on is the same under its terms."""

from collections.abc import Callable, Collection
from functools import cache

from apps.grading.graders.abc import judging
from apps.grading.graders.abc.grader import MUSICALITY
from apps.grading.graders.abc.options import MusicOptions
from apps.grading.graders.outcome import Item
from apps.grading.graders.rubric.evidence import ANSWER, Evidence, files_of, of_answer
from apps.grading.graders.rubric.options import RubricOptions
from apps.grading.graders.rubric.questions import question_for
from apps.grading.graders.rubric.scoring import is_left_out
from apps.grading.models import Grade, GraderVersion, Submission
from apps.grading.versions import Terms
from apps.tasks import amendments
from apps.tasks.models import Amendment, Family

Inputs = dict[str, object]  # for each item, what decides its verdict on this submission


def repeatable(
    submission: Submission, terms: Terms, afresh: Collection[str] = (), first: Grade | None = None
) -> list[Item]:
    """For each item, the comparable verdict of `first`, or else the latest. Uses prefetched grades."""
    if (inputs_of := INPUTS.get(submission.task.family)) is None:
        return []

    @cache
    def inputs(version: GraderVersion, amendment: Amendment | None) -> Inputs:
        return inputs_of(submission, Terms(version, amendment))

    wanted = {id: each for id, each in inputs(terms.version, terms.amendment).items() if id not in afresh}
    preferred = first and (first.based_on_id or first.pk)
    own = (grade for grade in submission.grades.all() if grade.based_on_id is None)
    found: list[Item] = []
    for grade in sorted(own, key=lambda grade: (grade.pk != preferred, -grade.pk)):
        if not wanted:
            break
        then = inputs(grade.grader_version, grade.amendment)
        for verdict in grade.verdicts.all():
            id = verdict.item_id
            if verdict.score is not None and id in wanted and wanted[id] == then.get(id):
                found.append(verdict.as_item())
                del wanted[id]
    return found


def _of_rubric(submission: Submission, terms: Terms) -> Inputs:
    if submission.folder is None:
        return {}
    options = RubricOptions.model_validate(terms.version.options)
    rubric = amendments.amended_rubric(submission.folder, terms.changes)
    # A document is read only in a container, so here the place where it would be cut stands for its text.
    unread = Evidence(str(options.evidence_limit))
    evidence = {name: unread for item in rubric.items for name in files_of(item)}
    evidence[ANSWER] = of_answer(submission.answer, options.evidence_limit)
    inputs: Inputs = {}
    for item in rubric.items:
        if item.method == "rule":
            inputs[item.id] = (item.hash, item.fn, rubric.check_code, options.rule_seconds)
        elif item.method == "llm" and not is_left_out(item):
            inputs[item.id] = (item.hash, question_for(item, evidence, options).request)
    return inputs


def _of_piece(submission: Submission, terms: Terms) -> Inputs:
    """No amendment changes the brief or the piece. The other checks are quick, and always run."""
    options = MusicOptions.model_validate(terms.version.options)
    return {MUSICALITY.id: judging.question_for("", "", options).request}


INPUTS: dict[str, Callable[[Submission, Terms], Inputs]] = {
    Family.GENERAL: _of_rubric,
    Family.MUSIC: _of_piece,
}
