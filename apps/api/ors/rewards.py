"""What a model is told when its submit has been graded."""

from typing import Any

from apps.api.ors import results
from apps.api.ors.errors import Fault
from apps.api.ors.results import Result
from apps.episodes.models import Episode
from apps.grading.models import Grade
from apps.reviews.voting import note_sighting


def result_of(episode: Episode) -> Result:
    """Only the grade's own row is read, all of which a solver may see."""
    grade = Grade.objects.filter(job=episode.job_id).first()
    if grade is None and episode.accepted_id:
        raise Fault(
            "There is no reward. The judge is not answering. "
            f"The work is kept as submission {episode.accepted_id}, and will be graded when it returns."
        )
    if grade is None:
        return results.failure(episode.reason or "Nothing was submitted. Submit again.")
    ids: dict[str, Any] = {"episode": str(episode.pk), "submission": str(grade.submission_id)}
    if grade.status == Grade.Status.REJECTED:
        lines = [grade.summary, *(f"In the way: {path}" for path in grade.in_the_way)]
        return results.output("\n".join(lines), status=grade.status, **ids)
    if grade.reward is None:
        raise Fault(
            f"There is no reward. {grade.summary} "
            f"The work is kept as submission {grade.submission_id}, and can be graded again in the console."
        )
    if episode.operator:
        note_sighting(episode.operator, grade.submission)
    lines = [f"Reward: {grade.reward:g}", grade.summary]
    if grade.exit_code is not None:
        lines.append(f"Exit code: {grade.exit_code}")
    if grade.counts:
        lines.append(", ".join(f"{count} {name}" for name, count in grade.counts.items()))
    facts = {"exit_code": grade.exit_code, "counts": grade.counts, "warnings": grade.warnings}
    return results.output("\n".join(lines), reward=grade.reward, status=grade.status, **facts, **ids)
