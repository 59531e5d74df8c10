"""One line of the benchmarks' output."""

import operator
from collections.abc import Callable
from typing import Any

Result = dict[str, Any]
UNDER, AT_MOST, AT_LEAST = operator.lt, operator.le, operator.ge


class CannotRun(Exception):
    """Something outside the project is missing. The other benchmarks go on."""


def result(
    name: str, value: float, meets: Callable[[float, float], bool], target: float, unit: str, detail: str
) -> Result:
    measured = {"name": name, "value": round(value, 3), "target": target, "met": meets(value, target)}
    return {**measured, "unit": unit, "detail": detail}
