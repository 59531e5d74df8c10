"""How hard each note is played, as a MIDI velocity. For listening only: no check uses it."""

from bisect import bisect_right

from apps.grading.graders.abc.score import Score, Voice

LEVELS = {
    "pppp": 16, "ppp": 24, "pp": 36, "p": 50, "mp": 64, "mf": 80, "f": 96, "ff": 110, "fff": 120, "ffff": 127,
}  # fmt: skip
STEP = 16  # of a hairpin that leads to no marked level
SWELLS = {
    **dict.fromkeys(["crescendo(", "<(", "cresc.", "cresc"], STEP),
    **dict.fromkeys(["diminuendo(", ">(", "dim.", "dim", "decresc."], -STEP),
}
SWELL_ENDS = {"crescendo)", "<)", "diminuendo)", ">)"}
ACCENTS = {"accent", ">", "emphasis", "marcato", "sfz", "sf"}


def velocities(voice: Voice, score: Score) -> list[int]:
    """One for each note. A voice without dynamics follows the first that has some."""
    marked = (each for each in [voice, *score.voices] if any(mark.name in LEVELS for mark in each.marks))
    points = _curve(next(marked, voice))
    onsets = [onset for onset, _ in points]
    accented = {mark.onset for mark in voice.marks if mark.name in ACCENTS}

    def velocity(onset: int) -> int:
        index = bisect_right(onsets, onset) - 1
        start, level = points[index]
        if index + 1 < len(points):
            end, goal = points[index + 1]
            level += (goal - level) * (onset - start) // (end - start)
        return min(level + STEP * (onset in accented), 127)

    return [velocity(note[0]) for note in voice.notes]


def _curve(voice: Voice) -> list[tuple[int, int]]:
    """Onsets and levels, to be joined by straight lines."""
    points = [(0, LEVELS["mf"])]
    swell = 0
    # On one note, a level is the goal of the hairpin before it and the start of the next.
    for mark in sorted(voice.marks, key=lambda m: (m.onset, m.name not in LEVELS, m.name in SWELLS)):
        level = points[-1][1]
        if mark.name in LEVELS:
            if not swell:
                points.append((mark.onset, level))
            points.append((mark.onset, LEVELS[mark.name]))
            swell = 0
        elif mark.name in SWELLS:
            points.append((mark.onset, level))
            swell = SWELLS[mark.name]
        elif mark.name in SWELL_ENDS and swell:
            points.append((mark.onset, min(max(level + swell, LEVELS["pppp"]), 127)))
            swell = 0
    return points
