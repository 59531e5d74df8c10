"""A rubric's verdicts, arranged for somebody who may see them."""

from dataclasses import dataclass

from apps.grading.graders.outcome import LEFT_OUT
from apps.grading.graders.rubric.scoring import PASS
from apps.grading.models import Exchange, Grade, Verdict


@dataclass(frozen=True)
class Line:
    number: int
    verdict: Verdict
    share: float  # of the reward, in per cent

    @property
    def result(self) -> tuple[str, str]:
        """A word, and its colour."""
        score = self.verdict.score
        if score is None:
            return ("Left out", "") if self.verdict.mark == LEFT_OUT else ("Undecided", "warn")
        return ("Pass", "good") if score >= PASS else ("Fail", "bad") if score <= 0 else ("Partial", "info")

    @property
    def is_telling(self) -> bool:
        """Whether its reason is shown unfolded."""
        return self.verdict.score is None or self.verdict.score < PASS

    @property
    def exchanges(self) -> list[Exchange]:
        return list((self.verdict.reused_from or self.verdict).exchanges.all())


def lines_of(grade: Grade) -> list[Line]:
    """Only a rubric's items have a hash, and a piece's score as music, whose weight is its share already."""
    verdicts = [verdict for verdict in grade.verdicts.all() if verdict.item_hash]
    total = 1 if grade.breakdown else sum(verdict.weight for verdict in verdicts)
    return [
        Line(number, verdict, 100 * verdict.weight / total if total else 0)
        for number, verdict in enumerate(verdicts, 1)
    ]
