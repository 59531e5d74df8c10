"""The known constraints as lines that a composer can tick off."""

from dataclasses import dataclass

from apps.tasks.music.constraints import Constraints, Source

LABELS = {
    "key": "Key",
    "bpm": "Tempo",
    "meter": "Meter",
    "voices": "Voices",
    "bars": "Length",
    "instruments": "Instruments",
    "texture": "Texture",
    "opening_bars": "Opening",
    "dynamics": "Dynamics",
    "no_ornaments": "Ornaments",
}
CHECKS = {
    "key": ("key", "in-key"),
    "bpm": ("tempo",),
    "meter": ("meter", "bar-lengths"),
    "voices": ("voices", "equal-voices"),
    "bars": ("bars",),
    "instruments": ("instruments",),
    "texture": ("texture",),
    "opening_bars": ("opening",),
    "dynamics": ("dynamics",),
    "no_ornaments": ("ornaments",),
}
# Values that mean nothing without the one whose line they are on.
QUALIFIERS = {"bars": ("bars_approximate",), "opening_bars": ("opening", "opening_instrument")}
# From the least to the most in need of a reader's notice: a line shows the last that it rests on.
ORIGINS: dict[Source, str] = {
    "row": "From the dataset's row",
    "brief": "From the brief",
    "tag": "Inferred from the tag",
    "llm": "Inferred by a model",
    "person": "Corrected",
}


@dataclass(frozen=True)
class Line:
    field: str
    label: str
    text: str
    source: Source
    checks: tuple[str, ...]

    @property
    def origin(self) -> str:
        return ORIGINS[self.source]

    @property
    def remark(self) -> str:
        """The origin, unless the task states the value outright."""
        return "" if self.source in ("row", "brief") else self.origin

    @property
    def inferred(self) -> bool:
        return self.source in ("tag", "llm")


def lines(constraints: Constraints) -> list[Line]:
    return [
        Line(field, label, text_of(constraints, field), _source(constraints, field), CHECKS[field])
        for field, label in LABELS.items()
        if getattr(constraints, field) is not None
    ]


def text_of(constraints: Constraints, field: str) -> str:
    value = getattr(constraints, field)
    match field:
        case _ if value is None:
            return "unknown"
        case "bpm":
            return f"{value} BPM"
        case "bars":
            return f"about {_bars(value)}" if constraints.bars_approximate else _bars(value)
        case "instruments":
            return ", ".join(value)
        case "dynamics":
            return " → ".join(value)
        case "opening_bars" if constraints.opening == "alone":
            return f"{_bars(value)} of {constraints.opening_instrument or 'one instrument'} alone"
        case "opening_bars" if constraints.opening == "accompaniment":
            return f"{_bars(value)} of accompaniment before the melody"
        case "opening_bars":
            return _bars(value)
        case "no_ornaments":
            return "no symbols, every note written out" if value else "symbols are allowed"
    return str(value)


def _bars(count: int) -> str:
    return "1 bar" if count == 1 else f"{count} bars"


def _source(constraints: Constraints, field: str) -> Source:
    sources = [constraints.sources.get(each, "row") for each in (field, *QUALIFIERS.get(field, ()))]
    return max(sources, key=list(ORIGINS).index)
