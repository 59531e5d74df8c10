"""What a Harbor trial's result.json says about the trajectory beside it."""

import re
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from apps.api.trajectories.importing import parsing
from apps.jobs.errors import Failure


class Part(BaseModel):
    model_config = ConfigDict(protected_namespaces=(), allow_inf_nan=False)


class Named(Part):
    name: str | None = None
    path: str | None = None


class AgentInfo(Part):
    model_info: Named | None = None


class VerifierResult(Part):
    rewards: dict[str, float] | None = None


class ExceptionInfo(Part):
    exception_type: str


class Trial(Part):
    task_name: str = ""
    trial_name: str = ""
    task_id: Named | None = None
    agent_info: AgentInfo | None = None
    verifier_result: VerifierResult | None = None
    exception_info: ExceptionInfo | None = None

    @property
    def task_names(self) -> list[str]:
        """A name may be `org/name`, and a task's folder is called after it."""
        given = [self.task_name, *((self.task_id.name, self.task_id.path) if self.task_id else ())]
        return [re.split(r"[/\\]", name.rstrip("/\\"))[-1] for name in given if name]

    @property
    def model(self) -> str | None:
        return self.agent_info.model_info.name if self.agent_info and self.agent_info.model_info else None

    @property
    def rewards(self) -> dict[str, float]:
        return (self.verifier_result.rewards if self.verifier_result else None) or {}

    @property
    def error(self) -> str:
        return self.exception_info.exception_type[:200] if self.exception_info else ""


def read(content: bytes) -> Trial:
    """A job's own result gives a trial with no name."""
    value: Any = next(parsing.values(content), (None, None))[1]
    if not isinstance(value, dict):
        raise Failure("This is not a Harbor result, which is one object.")
    try:
        return Trial.model_validate(parsing.storable(value))
    except ValidationError as error:
        raise Failure(f"This is not a Harbor trial's result. {parsing.faults(error)}") from None
