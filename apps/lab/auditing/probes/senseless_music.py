"""Pieces that have the form which a brief asks for, and no music in it."""

import random
from collections.abc import Callable
from itertools import cycle

from apps.tasks.music.constraints import Constraints

SCALE = [*"CDEFGAB", *"cdefgab"]
BARS_A_LINE = 4


def noise(asked: Constraints, seed: str) -> str:
    """Notes of the key, drawn at random, which is all that the checks of substance ask for."""
    draw = random.Random(seed)
    return _piece(asked, lambda units: " ".join(draw.choices(SCALE, k=units)))


def silence(asked: Constraints) -> str:
    return _piece(asked, lambda units: f"z{units}")


def _piece(asked: Constraints, bar: Callable[[int], str]) -> str:
    meter, length = asked.meter or "4/4", asked.bars or 16
    beats, note = map(int, meter.split("/"))
    tonic, mode = (asked.key or "C major").split()
    lines = ["X:1", f"M:{meter}", f"L:1/{2 * note}", f"Q:1/4={asked.bpm or 100}"]
    lines.append(f"K:{tonic}{'m' * (mode == 'minor')}")
    levels = asked.dynamics or ()
    marks = {place * length // len(levels): f"!{level}!" for place, level in enumerate(levels)}
    for number, name in zip(range(asked.voices or 1), cycle(asked.instruments or ("piano",))):
        bars = [marks.get(place, "") + bar(2 * beats) for place in range(length)]
        lines.append(f'V:{number + 1} name="{name}"')
        lines += [" | ".join(bars[at : at + BARS_A_LINE]) + " |" for at in range(0, length, BARS_A_LINE)]
        lines[-1] += "]"
    return "\n".join(lines) + "\n"
