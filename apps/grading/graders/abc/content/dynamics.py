"""The plan of dynamics: equal parts for the start, the middle and the close."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, floor

from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.findings import at_onset
from apps.grading.graders.abc.score import Mark, Score, Voice
from apps.tasks.music.constraints import Constraints

LEVELS = ("pppp", "ppp", "pp", "p", "mp", "mf", "f", "ff", "fff", "ffff")
MIDDLE = (Fraction(1, 5), Fraction(4, 5))

_LEVEL_OF = {name: level for level, name in enumerate(LEVELS)}
# In lower case and alone, as "F" and "C/f" are chords.
_IN_TEXT = re.compile(r"(?<![^\s(,])(p{1,4}|f{1,4}|m[pf])(?![^\s),.;:])")


@dataclass(slots=True)
class _Span:
    """A level, for as long as it holds in the voice that has the mark."""

    level: int
    start: int
    end: int
    voice: Voice
    at: int

    def finding(self, message: str) -> Finding:
        return at_onset(message, self.voice, self.start, self.at)


def check(score: Score, constraints: Constraints) -> Result:
    names = constraints.dynamics
    if not names or not all(name in _LEVEL_OF for name in names):
        return Result(None, "The brief gives no plan of dynamics.")
    plan = [_LEVEL_OF[name] for name in names]
    voices = [voice for voice in score.voices if voice.notes]
    first = min(voices, key=lambda voice: voice.notes[0][0])
    end = max(voice.notes[-1][0] + voice.notes[-1][1] for voice in voices)
    spans = [span for voice in voices for span in _spans(voice, end) if _is_heard(span, voices)]
    spans.sort(key=lambda span: span.start)
    asked = f"The brief asks for {', '.join(names)}"
    if not spans:
        marks = ", ".join(f"!{name}!" for name in names)
        advice = f"Write {marks} before the notes where each begins. A % comment does not count."
        finding = at_onset(advice, first, first.notes[0][0])
        return Result(0.0, f"{asked}; the notes have no dynamics.", [finding])

    opening = [span for span in spans if span.start <= first.notes[0][0] + score.whole]
    parts = [("start", _start(opening, plan[0], first))]
    parts += [("middle", _middle(spans, level, plan, end)) for level in plan[1:-1]]
    if len(plan) > 1:
        parts.append(("close", _close(spans, plan)))
    findings = [finding for _, finding in parts if finding]
    verdicts = ", ".join(f"{part} {'missed' if finding else 'met'}" for part, finding in parts)
    return Result((len(parts) - len(findings)) / len(parts), f"{asked}: {verdicts}.", findings)


def _spans(voice: Voice, end: int) -> list[_Span]:
    spans: list[_Span] = []
    for mark in voice.marks:
        level = _quoted_level(mark) if mark.quoted else _LEVEL_OF.get(mark.name)
        if level is not None and not (spans and spans[-1].level == level):
            if spans:
                spans[-1].end = mark.onset
            spans.append(_Span(level, mark.onset, end, voice, mark.at))
    return spans


def _quoted_level(mark: Mark) -> int | None:
    match = _IN_TEXT.search(mark.name)
    return _LEVEL_OF[match[1]] if match else None


def _is_heard(span: _Span, voices: Sequence[Voice]) -> bool:
    """In any voice, since one staff often carries the marks for all."""
    return span.start < span.end and any(_sounds(voice, span.start, span.end) for voice in voices)


def _sounds(voice: Voice, start: int, end: int) -> bool:
    before = bisect_left(voice.notes, (end,))
    return before > 0 and voice.notes[before - 1][0] + voice.notes[before - 1][1] > start


def _start(opening: Sequence[_Span], level: int, first: Voice) -> Finding | None:
    name = LEVELS[level]
    if not opening:
        return at_onset(f"Write !{name}! before the first note.", first, first.notes[0][0])
    starts = {span.voice.id: span.level for span in reversed(opening)}
    if level in starts.values():
        return None
    return opening[0].finding(f"The piece starts at {LEVELS[opening[0].level]}. Write !{name}! here.")


def _middle(spans: Sequence[_Span], level: int, plan: Sequence[int], end: int) -> Finding | None:
    name = LEVELS[level]
    loudest = max(spans, key=lambda span: span.level)
    if loudest.level > level == max(plan):
        return loudest.finding(f"{LEVELS[loudest.level]} is louder than the peak. Write !{name}! at most.")
    since, until = floor(MIDDLE[0] * end), ceil(MIDDLE[1] * end)
    # A level that has held since the first mark was never pushed to.
    reached = [span for span in spans if span.level == level and span.start > spans[0].start]
    if any(span.start < until and span.end > since for span in reached):
        return None
    if reached:
        return reached[0].finding(f"This {name} misses the middle of the piece. Move it, or hold it longer.")
    return at_onset(f"Arrive at !{name}! about here, in the middle.", spans[0].voice, end // 2)


def _close(spans: Sequence[_Span], plan: Sequence[int]) -> Finding | None:
    """The piece may fade further, and a melody may stay a little above, but no voice is left at the peak."""
    level, name = plan[-1], LEVELS[plan[-1]]
    falls = level < max(plan)
    away = next((s for s in spans if (s.level > level if falls else s.level != level)), None)
    back = [span for span in spans if span.level == level and away and span.start > away.start]
    if not back:
        voice = spans[-1].voice
        advice = f"After the middle, come {'back ' if level == plan[0] else ''}to !{name}! for the close."
        return at_onset(advice, voice, voice.notes[-1][0])
    lasts = {span.voice.id: span for span in spans}.values()
    closing = [span for span in lasts if _sounds(span.voice, back[-1].start, span.end)] or [back[-1]]
    if falls:
        settled = any(span.level <= level for span in closing)
        off = [span for span in closing if span.level >= max(plan) or not settled]
    else:
        off = [] if any(span.level == level for span in closing) else closing
    if not off:
        return None
    voice = off[0].voice
    return off[0].finding(
        f"Voice {voice.id} ends at {LEVELS[off[0].level]}. Write !{name}! before its close."
    )
