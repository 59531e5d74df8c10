import re
from collections.abc import Mapping
from typing import Any

from apps.tasks.music.constraints import Constraints
from apps.tasks.specs import MusicSpec


def constraints_of(spec: MusicSpec, changes: Mapping[str, Any] = {}) -> Constraints:
    values: dict[str, Any] = {"bpm": spec.bpm, "meter": spec.meter, "voices": spec.voices}
    if key := re.search(r"\b[A-G][b#]? m(?:aj|in)or", spec.brief):
        values["key"] = key[0]
    if bars := re.search(r"(about )?(\d+) bars", spec.brief):
        values |= {"bars": int(bars[2]), "bars_approximate": bool(bars[1])}
    return Constraints(**values, sources=dict.fromkeys(values, "brief"))
