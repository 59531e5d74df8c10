from typing import Any

from django import template

from apps.grading.graders.abc import performance, reading
from apps.grading.graders.abc.reward import JUDGE_SHARE, MUSIC, NOT_MUSIC, reward_of
from apps.grading.models import Submission

register = template.Library()

GROUPS = {
    "gate": "all must pass",
    "substance": "the least of these",
    "content": "the weighted mean of those that apply",
}


@register.simple_tag
def performed(submission: Submission) -> dict[str, Any]:
    """What `<abc-piece>` shows. Nothing in it comes from a grade."""
    return {"text": submission.answer, "performance": performance.as_json(reading.read(submission.answer))}


@register.simple_tag
def reckoning(breakdown: dict[str, Any]) -> dict[str, Any]:
    """How the checks and the judge's score come to a reward."""
    factors = (breakdown["gate"], breakdown["substance"], breakdown["content"])
    return {
        "judge_share": JUDGE_SHARE,
        "content_share": 1 - JUDGE_SHARE,
        "not_music": NOT_MUSIC,
        "music": MUSIC,
        "needs_judge": bool(breakdown["gate"] and breakdown["substance"]),
        "by_judge": [(judge, reward_of(*factors, judge)) for judge in range(NOT_MUSIC, 11)],
        "groups": [
            {"name": name, "rule": rule, "checks": [c for c in breakdown["checks"] if c["group"] == name]}
            for name, rule in GROUPS.items()
        ],
    }
