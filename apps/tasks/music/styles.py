"""The dataset's styles. A row's tag fixes its meter, voices, instruments and texture."""

import tomllib
import unicodedata
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Style:
    tag: str
    name: str
    meter: str
    voices: int
    scored_for: str
    texture: str


_FACTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
STYLES = {tag: Style(tag, **facts) for tag, facts in _FACTS.items()}


def _folded(tag: str) -> str:
    return "".join(unicodedata.normalize("NFKC", tag).casefold().split())


_BY_FOLDED_TAG = {_folded(tag): style for tag, style in STYLES.items()}


def style_of(tag: str) -> Style | None:
    return _BY_FOLDED_TAG.get(_folded(tag))
