"""From a row, its brief and any corrections to the constraints that a piece is graded by."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from apps.tasks.music import patterns, values
from apps.tasks.music.checklist import QUALIFIERS
from apps.tasks.music.constraints import Constraints, Source
from apps.tasks.music.instruments import named_in
from apps.tasks.music.styles import style_of
from apps.tasks.specs import MusicSpec

KEY = "constraints"  # in an amendment's changes

Sourced = dict[str, tuple[Any, Source]]


@dataclass(frozen=True)
class Disagreement:
    field: str
    row: Any
    brief: tuple[Any, ...]


def constraints_of(spec: MusicSpec, changes: Mapping[str, Any] = {}) -> Constraints:
    found = _from_tag(spec) | _from_row(spec)
    found |= {field: (value, "brief") for field, value in patterns.stated(spec.brief, spec.tag).items()}
    # The solver and the judge read the brief, so where it clearly differs from the row it decides.
    found |= {each.field: (each.brief[0], "brief") for each in disagreements(spec) if len(each.brief) == 1}
    for field, (value, source) in overrides(changes).items():
        if source == "person" or field not in found or found[field][1] == "tag":
            found[field] = value, source
    known = {field: pair for field, pair in found.items() if pair[0] is not None}
    for field, qualifiers in QUALIFIERS.items():
        if field not in known:
            known = {name: pair for name, pair in known.items() if name not in qualifiers}
    if "opening" not in known or known["opening"][0] != "alone":
        known.pop("opening_instrument", None)
    return Constraints(
        **{field: value for field, (value, _) in known.items()},
        sources={field: known[field][1] for field in values.FIELDS if field in known},
    )


def disagreements(spec: MusicSpec) -> list[Disagreement]:
    row = {field: value for field, (value, _) in _from_row(spec).items()}
    return [
        Disagreement(field, row.get(field, getattr(spec, field)), tuple(sorted(said)))
        for field, said in patterns.repeated(spec.brief, spec.tag).items()
        if said and row.get(field) not in said
    ]


def overrides(changes: Mapping[str, Any]) -> Sourced:
    """Stored as constraints are: values by field, and `sources`. None unsets; no source means a person."""
    stored = dict(changes.get(KEY, {}))
    sources = stored.pop("sources", {})
    return {field: (value, sources.get(field, "person")) for field, value in stored.items()}


def with_overrides(changes: Mapping[str, Any], wanted: Sourced) -> dict[str, Any]:
    """The same changes, with these overrides in place of theirs."""
    others = {name: part for name, part in changes.items() if name != KEY}
    stored = {
        field: list(value) if isinstance(value, tuple) else value for field, (value, _) in wanted.items()
    }
    sources = {field: source for field, (_, source) in wanted.items()}
    return {**others, KEY: {**stored, "sources": sources}} if wanted else others


def _from_row(spec: MusicSpec) -> Sourced:
    found: Sourced = {"bpm": (spec.bpm, "row"), "voices": (spec.voices, "row")}
    with suppress(values.Invalid):
        found["meter"] = values.meter(spec.meter), "row"
    return found


def _from_tag(spec: MusicSpec) -> Sourced:
    """Only for a Chinese row that has its style's voices and meter, since only that suggests the rest."""
    style = style_of(spec.tag)
    if not style or not spec.lang.lower().startswith("zh"):
        return {}
    if (spec.voices, spec.meter) != (style.voices, style.meter):
        return {}
    return {"instruments": (tuple(named_in(style.scored_for)), "tag"), "texture": (style.texture, "tag")}
