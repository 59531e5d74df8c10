"""What a check of a piece gives back."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    message: str
    at: int | None = None  # an offset into the answer
    voice: str | None = None  # its id
    bar: int | None = None  # as played, from 1: voice.bars[bar - 1]


@dataclass(frozen=True, slots=True)
class Result:
    """Solvers see all of it."""

    score: float | None  # from 0 to 1; None if the check does not apply
    detail: str  # what was asked and what was measured, or why it does not apply
    findings: Sequence[Finding] = ()
