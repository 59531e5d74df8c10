"""Whether the notes have the texture that the brief describes, as far as its wording can be measured."""

from apps.grading.graders.abc.checks import Result
from apps.grading.graders.abc.score import Score
from apps.tasks.music.constraints import Constraints


def check(score: Score, constraints: Constraints) -> Result:
    return Result(None, "The texture is left to the judge.")
