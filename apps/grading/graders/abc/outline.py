"""Where each bar and beat is written, so that an editor can say what its caret is on."""

import re
from typing import Any

from apps.grading.graders.abc import reading
from apps.grading.graders.abc.score import Bar, Score, Voice

# A rest or a tie, unless it is in a comment, a field, quoted text or a decoration.
_SILENT = re.compile(r'%.*|^[A-Za-z+]:.*|\[[A-Za-z]:[^]\n]*|"[^"\n]*"|![^!\s]*!|[zx]|-(?!\d)', re.MULTILINE)
_SOUNDED = {"z": "C", "x": "C", "-": "`"}


def outline_of(score: Score) -> list[dict[str, Any]]:
    """Each written bar once, with the numbers that it is played as, and [offset, beat] for what is in it."""
    # A score keeps no rests and no second halves of ties. Written as notes, they keep their places and times.
    tune = _SILENT.sub(lambda found: _SOUNDED.get(found[0], found[0]), score.answer[score.at : score.end])
    sounded = reading.read(score.answer[: score.at] + tune + score.answer[score.end :])
    played = {bar.at: bar for voice in sounded.voices for bar in voice.bars}
    return [
        {
            "id": voice.id,
            "name": f"V:{voice.id} {voice.name}".strip(),
            "bars": _bars(voice, played, sounded.whole),
        }
        for voice in score.voices
    ]


def _bars(voice: Voice, played: dict[int, Bar], whole: int) -> list[dict[str, Any]]:
    written: dict[int, dict[str, Any]] = {}
    meters = sorted(voice.meters, key=lambda meter: meter.onset, reverse=True)
    unit = 4
    for number, bar in enumerate(voice.bars, 1):
        while meters and meters[-1].onset <= bar.start:
            unit = meters.pop().unit or 4
        if bar.at not in written:
            heard = played.get(bar.at) or Bar(0, 0, 0, [], bar.at, bar.end)
            beats = {
                (at, round(1 + (onset - heard.start) * unit / whole, 2)) for onset, _, _, at in heard.notes
            }
            written[bar.at] = {"at": bar.at, "end": bar.end, "numbers": [], "beats": sorted(beats)}
        written[bar.at]["numbers"].append(number)
    return list(written.values())
