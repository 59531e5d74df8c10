"""Two grades, paired item by item and test by test."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from apps.grading.models import Verdict
from apps.lab.explaining.explanation import Explanation
from apps.lab.explaining.runners.cases import Case
from apps.sandboxes import diffs
from apps.sandboxes.box import Entry

T = TypeVar("T")


@dataclass(frozen=True)
class Pair(Generic[T]):
    name: str
    a: T | None
    b: T | None
    differs: bool
    notes: tuple[str, ...] = ()

    @property
    def sides(self) -> tuple[T | None, T | None]:
        return self.a, self.b


def items(a: Explanation, b: Explanation) -> list[Pair[Verdict]]:
    """Those whose score differs come first."""
    left, right = ({verdict.item_id: verdict for verdict in side.grade.verdicts.all()} for side in (a, b))
    pairs = [_item(name, left.get(name), right.get(name)) for name in left | right]
    return sorted(pairs, key=lambda pair: (not pair.differs, not pair.notes))


def _item(name: str, a: Verdict | None, b: Verdict | None) -> Pair[Verdict]:
    if a is None or b is None:
        return Pair(name, a, b, True)
    notes = tuple(f for f in ("question", "anchor", "weight", "method") if getattr(a, f) != getattr(b, f))
    return Pair(name, a, b, a.score != b.score, notes)


def tests(a: Explanation, b: Explanation) -> list[Pair[Case]]:
    """Those whose outcome differs come first, and then those that fail in both."""
    left, right = ({case.name: case for case in side.tests.cases} for side in (a, b))
    pairs = []
    for name in left | right:
        one, other = left.get(name), right.get(name)
        pairs.append(Pair(name, one, other, (one and one.outcome) != (other and other.outcome)))
    return sorted(pairs, key=lambda p: (not p.differs, not any(side and side.is_failure for side in p.sides)))


def terms(a: Explanation, b: Explanation) -> list[diffs.FileDiff]:
    """What differs between the graders' options, and between the tasks as amended."""
    return _differences(_terms(a), _terms(b))


def answers(a: Explanation, b: Explanation) -> list[diffs.FileDiff]:
    texts = (side.grade.submission.answer.removesuffix("\n") + "\n" for side in (a, b))
    return _differences(*({"Answer": text.encode()} for text in texts))


def _terms(side: Explanation) -> dict[str, bytes]:
    material = side.material
    values: dict[str, Any] = {f"Option {k}": v for k, v in side.grade.grader_version.options.items()}
    values |= {"Brief": side.grade.revision.spec.brief, **material.facts}
    values |= {f"Constraint {line.label}": line.text for line in material.constraints}
    for item in material.rubric.items if material.rubric else ():
        fields = item.model_dump(exclude={"id"}, exclude_defaults=True)
        values[f"Item {item.id}"] = "\n".join(f"{name}: {_text(value)}" for name, value in fields.items())
    texts = {name: f"{_text(value)}\n".encode(errors="replace") for name, value in values.items()}
    return texts | dict(material.downloads)


def _text(value: Any) -> str:
    return (
        value if isinstance(value, str) else json.dumps(value, indent=1, sort_keys=True, ensure_ascii=False)
    )


def _differences(a: Mapping[str, bytes], b: Mapping[str, bytes]) -> list[diffs.FileDiff]:
    def entry(content: bytes | None) -> Entry | None:
        return None if content is None else Entry("file", 0o644, len(content), content)

    found = (diffs.compare(name, entry(a.get(name)), entry(b.get(name))) for name in {**a, **b})
    return [diff for diff in found if diff]
