"""A sample's figures laid out for the page, each with the query that lists its items."""

from typing import Any
from urllib.parse import urlencode

from apps.reviews.agreement import reports, wording
from apps.reviews.agreement.cases import BLIND, ITEM_GAPS, SETTLED, VOTE_GAPS
from apps.reviews.agreement.figures import BANDS, FEW, SIDES, Figures

MEANINGS = {
    "false_pass": "Of the items that people failed, the share that the judge passed: bad work rewarded.",
    "false_fail": "Of the items that people passed, the share that the judge failed: good work unpaid.",
    "kappa": "How far the judge agrees with the people's majority: 1 is always, 0 is no more than by chance.",
    "bias": "The judge's score less the people's mean, out of 10. Above 0, the judge is the more generous.",
    "absolute_error": "How many points the judge is from the people's mean, in either direction.",
    "cut": "The share of pieces that the judge and people put in different bands of the table below.",
    "alpha": "How far people agree with each other beyond chance. If it is low, they are a poor yardstick.",
}
_BEHIND = {
    "false_pass": {"people": "fail", "judge": "pass"},
    "false_fail": {"people": "pass", "judge": "fail"},
    "cut": {"cut": "1"},
    "alpha": {"shared": "1"},
}
Query = dict[str, str]


def sections(sample: Figures, name: str, view: str) -> list[dict[str, Any]]:
    """One for rubric verdicts and one for music, if they have any item."""
    kinds = {
        "rubric": {BLIND: sample, SETTLED: sample[SETTLED]},
        "music": {BLIND: sample["music"], SETTLED: sample[SETTLED]["music"]},
    }
    return [
        _section(views, {"sample": name, "kind": kind}, view)
        for kind, views in kinds.items()
        if views[BLIND]["items"] or any(views[BLIND]["items_left_out"].values())
    ]


def _section(views: dict[str, Figures], base: Query, view: str) -> dict[str, Any]:
    if not any(views[SETTLED]["causes"].values()):  # nothing is settled, so both views are the same
        views, view = {BLIND: views[BLIND]}, BLIND
    shown, query, music = views[view], base | {"view": view}, base["kind"] == "music"
    names = wording.measures_of(shown)
    return {
        "music": music,
        "views": {each: wording.VIEWS[each] for each in views},
        "view": view,
        "figures": shown,
        "query": urlencode(query),
        "cautions": reports.cautions(views[BLIND]),
        "measures": [
            {
                "name": wording.MEASURES[name],
                "meaning": MEANINGS[name],
                "cells": [_cell(views[each], name, base | {"view": each}) for each in views],
            }
            for name in names
        ],
        "matrices": [
            _matrix(views[each], BANDS if music else SIDES, base | {"view": each}) for each in views
        ],
        "groupings": [
            {
                "name": "Judge version" if by == "version" else by.title(),
                "rows": _groups(shown[key], by, query),
            }
            for by, key in wording.GROUPINGS.items()
            if shown[key]
        ],
        "rewards": [
            row | {"name": wording.REWARDS[name], "query": urlencode(query | {"reward": name})} | _means(row)
            for name, row in shown["reward"].items()
            if name != "no_reward" and row["submissions"]
        ],
        "votes_left_out": _counts(shown["votes_left_out"], VOTE_GAPS.__getitem__, "vote_gap", query),
        "items_left_out": _counts(shown["items_left_out"], ITEM_GAPS.__getitem__, "item_gap", query),
        "causes": _counts(shown["causes"], wording.cause, "cause", base | {"view": SETTLED}),
    }


def _cell(figures: Figures, name: str, query: Query) -> dict[str, Any]:
    value, basis = wording.measure(figures, name)
    behind = urlencode(query | _BEHIND.get(name, {"compared": "1"}))
    return {"value": value, "basis": basis, "query": behind, "few": 0 < wording.size(figures, name) < FEW}


def _matrix(figures: Figures, sides: dict[str, str], query: Query) -> dict[str, Any]:
    rows = []
    for people, name in sides.items():
        counts = figures["confusion"][f"people_{people}"]
        cells = [
            {
                "count": counts[f"judge_{judge}"],
                "wrong": judge != people,
                "label": f"People: {name}, judge: {sides[judge]}".lower(),
                "query": urlencode(query | {"people": people, "judge": judge}),
            }
            for judge in sides
        ]
        behind = urlencode(query | {"people": people})
        rows.append({"name": name, "cells": cells, "total": sum(counts.values()), "query": behind})
    return {"name": wording.VIEWS[query["view"]], "columns": list(sides.values()), "rows": rows}


def _groups(groups: dict[str, Figures], by: str, query: Query) -> list[dict[str, Any]]:
    return [
        {
            "name": (wording.language(value) if by == "language" else value) or "None",
            "items": figures["items"],
            "query": urlencode(query | {by: value}),
            "cells": [_cell(figures, name, query | {by: value}) for name in wording.measures_of(figures)],
        }
        for value, figures in groups.items()
    ]


def _means(row: Figures) -> dict[str, list[str]]:
    forms = {"judge": ".3f", "people": ".3f", "change": "+z.3f", "absolute_change": ".3f"}
    return {"means": [wording.number(row[name], form) for name, form in forms.items()]}


def _counts(counts: dict[str, int], words: Any, by: str, query: Query) -> list[dict[str, Any]]:
    return [
        {"name": words(value), "count": count, "query": urlencode(query | {by: value})}
        for value, count in counts.items()
        if count
    ]
