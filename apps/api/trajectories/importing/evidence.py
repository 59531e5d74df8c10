"""An imported episode's calls, for a reviewer who has yet to vote."""

from typing import Any

from django.db.models import Q

from apps.api.trajectories.atif import STEP_EVENT, Step
from apps.api.trajectories.importing import steps

WITH_CALLS = Q(kind=STEP_EVENT, data__has_key="tool_calls")


def calls_in(data: dict[str, Any]) -> list[dict[str, Any]]:
    """Without a submit call, whose result may tell the reward, and without messages, which name the model."""
    return [
        {"name": each.call.function_name[:200], "arguments": each.call.arguments, "result": each.output}
        for each in steps.calls_of(Step.model_validate(data))
        if not each.submits
    ]
