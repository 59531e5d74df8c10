"""Join tied notes. This follows the repeats, as a tie may lead into either ending."""

from bisect import bisect_left, bisect_right

from ..score import Bar, Note
from . import tokens
from .context import Context


def join_ties(bars: list[Bar], ties: list[tuple[int, int]], context: Context) -> None:
    """Each tie is the onset and the offset of the note that it leaves."""
    starts = [bar.start for bar in bars]

    # From the last, so that a chain of ties folds into its first note.
    for onset, at in sorted(set(ties), reverse=True):
        notes = bars[bisect_right(starts, onset) - 1].notes
        first = bisect_left(notes, (onset,))
        for place in range(first, len(notes)):
            begins, length, pitch, written = notes[place]
            if begins != onset:
                break
            if written == at:
                end = onset + length
                later = bars[bisect_right(starts, end) - 1].notes
                choices = range(bisect_left(later, (end,)), bisect_left(later, (end + 1,)))
                match = _continuation(notes[place], later, choices, context.text)
                if match is not None:
                    notes[place] = onset, length + later.pop(match)[1], pitch, at
                elif bisect_left(notes, (onset + 1,)) == first + 1:
                    context.report("This tie leads to no note of its pitch. For a slur, write (AB).", at)
                break


def _continuation(note: Note, later: list[Note], choices: range, text: str) -> int | None:
    for choice in choices:
        if later[choice][2] == note[2]:
            return choice
    # Over a bar line, the same letter carries the accidental on.
    step = tokens.pitch_at(text, note[3])[0]
    for choice in choices:
        if step is not None and tokens.pitch_at(text, later[choice][3]) == (step, None):
            return choice
    return None
