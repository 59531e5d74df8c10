"""A constraint as a person or a model writes it, checked and put into its one spelling."""

import re
from collections.abc import Iterable

from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instruments import named_in
from apps.tasks.music.patterns import header
from apps.tasks.music.patterns.dynamics import LEVELS
from apps.tasks.music.patterns.wording import normalised

FIELDS = [field for field in Constraints.model_fields if field != "sources"]
MOST = {"bpm": 1000, "voices": 64, "bars": 1000, "opening_bars": 1000}
MOST_LEVELS = 9


class Invalid(ValueError):
    pass


def key(text: str) -> str:
    if not (found := header.KEY.fullmatch(normalised(text))):
        raise Invalid("Write a key as Eb major, F# minor or 降E大调.")
    name = header.spelled(found)
    tonic, mode = name.split()
    sharps = "FCGDAEB".index(tonic[0]) - 1 + {"": 0, "#": 7, "b": -7}[tonic[1:]] - 3 * (mode == "minor")
    if abs(sharps) > 7:
        raise Invalid(f"{name} has no key signature. Name the same key by its neighbouring letter.")
    return name


def meter(text: str) -> str:
    text = normalised(text).replace(" ", "").removesuffix("拍")
    if not (found := re.fullmatch(r"([1-9]\d?)/(1|2|4|8|16|32)", {"C": "4/4", "C|": "2/2"}.get(text, text))):
        raise Invalid("Write a meter as 3/4 or 7/8. The lower number is 1, 2, 4, 8, 16 or 32.")
    return found[0]


def dynamics(text: str) -> tuple[str, ...]:
    levels = tuple(re.findall(r"[^\s,、→>!-]+", normalised(text).lower()))
    if not 0 < len(levels) <= MOST_LEVELS or not set(levels) <= set(LEVELS):
        raise Invalid(f"Write up to {MOST_LEVELS} levels in order, such as p mf p, from: {' '.join(LEVELS)}.")
    return levels


def instruments(names: Iterable[str]) -> tuple[str, ...]:
    named = {name.strip(): named_in(name) for name in names if name.strip()}
    if unknown := [name for name, found in named.items() if not found]:
        raise Invalid(f"The grader knows no instrument called “{unknown[0]}”. Name the nearest common one.")
    if not named:
        raise Invalid("Name at least one instrument, such as flute, piano.")
    return tuple(named_in(", ".join(named)))


def instrument(name: str) -> str:
    first, *others = instruments([name])
    if others:
        raise Invalid("Name one instrument or ensemble.")
    return first


def conflicts(constraints: Constraints) -> dict[str, str]:
    """What no piece could meet, by the field to mend."""
    if constraints.bars and constraints.opening_bars and constraints.opening_bars >= constraints.bars:
        return {
            "opening_bars": f"The opening must be shorter than the piece, which has {constraints.bars} bars."
        }
    return {}
