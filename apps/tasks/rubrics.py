"""A knowledge-work task's `verifier_meta.json`, as plain typed values. All of it is hidden from solvers."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator, model_validator


class RubricItem(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    id: str
    method: str
    tier: str = ""
    weight: float | None = None
    question: str = ""
    pass_anchor: str = ""
    files: tuple[str, ...] = ()
    fn: str = ""
    description: str = ""
    ground_truth: Any = None
    gate: bool = False
    judge: str = "text"

    @model_validator(mode="before")
    @classmethod
    def _as_the_dataset_reads_it(cls, raw: Any) -> Any:
        if not isinstance(raw, dict):
            return raw
        item = {key: value for key, value in raw.items() if value is not None}
        item["question"] = item.get("question") or item.get("desc", "")
        # The dataset's grader puts these into its prompt whatever their type.
        for key in ("id", "question", "pass_anchor", "description"):
            if not isinstance(item.get(key, ""), str):
                item[key] = json.dumps(item[key], ensure_ascii=False)
        if isinstance(item.get("files"), str):
            item["files"] = [item["files"]]
        return item

    @property
    def hash(self) -> str:
        """With the id, this is what a verdict or a vote is about."""
        return hashlib.sha256(json.dumps([self.question, self.pass_anchor]).encode()).hexdigest()


class Rubric(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    items: tuple[RubricItem, ...]
    check_code: str = ""

    @property
    def digest(self) -> str:
        return hashlib.sha256(json.dumps(self.model_dump(), sort_keys=True).encode()).hexdigest()

    @field_validator("check_code", mode="before")
    @classmethod
    def _null_is_empty(cls, code: Any) -> Any:
        return "" if code is None else code

    @field_validator("items")
    @classmethod
    def _distinct(cls, items: tuple[RubricItem, ...]) -> tuple[RubricItem, ...]:
        """Items that share an id all count in the dataset's score. Here a verdict is kept by id."""
        taken = {item.id for item in items}
        repeats: dict[str, int] = {}
        distinct = []
        for item in items:
            name = item.id
            while item.id in repeats and name in taken:
                repeats[item.id] += 1
                name = f"{item.id} ({repeats[item.id]})"
            repeats.setdefault(item.id, 1)
            taken.add(name)
            distinct.append(item.model_copy(update={"id": name}))
        return tuple(distinct)
