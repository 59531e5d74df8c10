"""What all parts of one reading share."""

from collections import Counter
from math import gcd, lcm

from ..score import Problem, Score
from . import limits
from .symbols import Symbols

WHOLE = 2**7 * 3**2 * 5 * 7  # ticks: enough for all common lengths and tuplets


class Context:
    def __init__(self, score: Score, text: str) -> None:
        self.score = score
        self.text = text
        self.whole = score.whole
        self.finer = 1  # how many times more ticks would have made every length exact
        self.symbols = Symbols()
        self.written_bars = limits.Allowance(limits.BAR_LIMIT, "bars in all voices")
        self.may_leave_midi = False  # spares most tunes a search for pitches below 0 or above 127
        self.accidentals_reach = "pitch"
        self._said: Counter[str] = Counter()

    def ticks(self, ticks: int, divisor: int) -> int:
        """Divide a length. If that is not exact, the tune is read again with a larger `whole`."""
        quotient, remainder = divmod(ticks, divisor)
        if remainder:
            self.finer = lcm(self.finer, divisor // gcd(ticks, divisor))
            if self.whole * self.finer > limits.TICK_LIMIT:
                raise limits.Refusal(
                    f"The lengths divide a whole note past the limit of {limits.TICK_LIMIT:,} parts. "
                    "Write simpler lengths and tuplets."
                )
            return quotient + 1
        if quotient > limits.LENGTH_LIMIT * self.whole:
            raise limits.Refusal(
                f"A length here is past the limit of {limits.LENGTH_LIMIT} whole notes. Write a shorter one."
            )
        return quotient

    def report(self, message: str, at: int, foreign: int = 0) -> None:
        self.score.foreign += foreign
        if len(self.score.problems) < limits.PROBLEM_LIMIT:
            self._said[message] += 1
            if self._said[message] <= limits.SAME_PROBLEM_LIMIT:
                self.score.problems.append(Problem(message, at, foreign))
