"""A piece to start from: the header, the voices and bars of rests. It holds no note, and so earns nothing."""

from math import lcm

from apps.grading.graders.abc.bar_lengths import meter_named
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instruments import Part, parts_for

BARS_PER_LINE = 4
USUAL_BARS = 16  # where the brief gives no length
MOST_BARS = 1000
DRUM_CHANNEL = 10


def skeleton(constraints: Constraints) -> str:
    beats, beat = meter_named(constraints.meter) or (4, 4)
    unit = lcm(beat, 8)
    units = beats * unit // beat
    lines = ["X:1", "T:Untitled", f"M:{beats}/{beat}", f"L:1/{unit}"]
    if constraints.bpm:
        compound = beat >= 8 and beats % 3 == 0
        lines.append(f"Q:{f'3/{beat}' if compound else f'1/{min(beat, 4)}'}={constraints.bpm}")
    lines.append(f"K:{_key(constraints.key or 'C major')}")

    parts = list(enumerate(parts_for(constraints), 1))
    for number, part in parts:
        lines += _declaration(number, part)
    bars = min(constraints.bars or USUAL_BARS, MOST_BARS)
    for first in range(1, bars + 1, BARS_PER_LINE):
        last = min(first + BARS_PER_LINE - 1, bars)
        rests = " | ".join([f"z{units}"] * (last - first + 1)) + (" |]" if last == bars else " |")
        lines.append(f"% bars {first}-{last}" if last > first else f"% bar {first}")
        lines += [f"[V:{number}] {rests}" for number, _ in parts]
    return "\n".join(lines) + "\n"


def _key(name: str) -> str:
    tonic, _, mode = name.partition(" ")
    return tonic + {"major": "", "minor": "m"}.get(mode, mode[:3])


def _declaration(number: int, part: Part) -> list[str]:
    name = " ".join(part.name.translate(dict.fromkeys(map(ord, '"%\\'))).split())
    sound = f"channel {DRUM_CHANNEL}" if part.percussion else f"program {part.program}"
    return [f'V:{number} name="{name}" clef={part.clef}', f"%%MIDI {sound}"]
