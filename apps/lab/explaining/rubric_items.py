"""A rubric's items as they stand, without a grade."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from apps.grading.graders.rubric import scoring
from apps.grading.graders.rubric.evidence import files_of
from apps.grading.graders.rubric.options import RubricOptions
from apps.lab.explaining.material import Material
from apps.lab.explaining.rule_code import CodeLine
from apps.tasks.rubrics import RubricItem


@dataclass(frozen=True)
class Listed:
    id: str
    method: str
    tier: str
    weight: float
    mark: str
    parts: dict[str, str]
    code: list[CodeLine]


def listed(material: Material, options: Mapping[str, Any]) -> list[Listed]:
    found = []
    for item in material.rubric.items if material.rubric else ():
        plain = scoring.unscored(item, RubricOptions.model_validate(options))
        code = material.code_of(item.id)
        found.append(Listed(item.id, item.method, plain.tier, plain.weight, plain.mark, _parts(item), code))
    return found


def _parts(item: RubricItem) -> dict[str, str]:
    truth = item.ground_truth
    parts = {
        "Question": item.question,
        "Checks": item.description,
        "Anchor": item.pass_anchor,
        "Evidence": ", ".join(files_of(item)) if item.method == "llm" else "",
        "Function": item.fn,
        "Truth": truth if isinstance(truth, str | None) else json.dumps(truth, ensure_ascii=False),
    }
    return {label: text for label, text in parts.items() if text}
