"""A knowledge-work task's `verifier_meta.json`, as plain typed values. All of it is hidden from solvers."""

import hashlib
import json
from typing import Any

from pydantic import BaseModel, ConfigDict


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

    @property
    def hash(self) -> str:
        """With the id, this is what a verdict or a vote is about."""
        return hashlib.sha256(json.dumps([self.question, self.pass_anchor]).encode()).hexdigest()


class Rubric(BaseModel):
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    items: tuple[RubricItem, ...]
    check_code: str = ""
