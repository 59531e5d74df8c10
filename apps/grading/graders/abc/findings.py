"""Tying what a check found to a voice and a bar."""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import islice
from operator import attrgetter

from apps.grading.graders.abc.checks import Finding
from apps.grading.graders.abc.score import Voice

FINDINGS_LIMIT = 20


def capped(findings: Iterable[Finding]) -> list[Finding]:
    """The first few. Given a generator, the rest are never worded."""
    first = list(islice(findings, FINDINGS_LIMIT + 1))
    if len(first) > FINDINGS_LIMIT:
        first[-1] = Finding(f"Only the first {FINDINGS_LIMIT} findings are listed. Mend these to see more.")
    return first


def in_bar(message: str, voice: Voice, number: int) -> Finding:
    return Finding(message, voice.bars[number - 1].at, voice.id, number)


def at_onset(message: str, voice: Voice, onset: int, at: int | None = None) -> Finding:
    """A finding in the bar that is playing at `onset`, which points at `at` or else at that bar."""
    number = max(1, bisect_right(voice.bars, onset, key=attrgetter("start")))
    return Finding(message, voice.bars[number - 1].at if at is None else at, voice.id, number)


def at_offset(message: str, voices: Iterable[Voice], at: int) -> Finding:
    """A finding in the bar that is written at `at`, the first time that it is played."""
    for voice in voices:
        for number, bar in enumerate(voice.bars, 1):
            if bar.at <= at < bar.end:
                return Finding(message, at, voice.id, number)
    return Finding(message, at)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
