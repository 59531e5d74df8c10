"""The final answer or patch in a trajectory, and what grading it alone would miss."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from apps.api.trajectories.atif import Trajectory
from apps.api.trajectories.importing import answer_file, steps
from apps.families import support_for
from apps.jobs.errors import Failure
from apps.tasks.models import Task
from apps.tasks.specs import SandboxSpec

ANSWERS, PATCHES = ("answer", "abc"), ("patch", "model_patch")


@dataclass(frozen=True)
class Work:
    answer: str
    patch: str
    source: str  # where it was found


def find(trajectory: Trajectory, task: Task) -> Work:
    """Raises Failure, saying why, if there is nothing to grade."""
    support = support_for(task)
    needs_patch = support.set_up is not None and not support.answer_file
    for work in _candidates(trajectory, task):
        if work.patch if needs_patch else work.answer.strip():
            needless = support.set_up is None or _only_writes(work.patch, support.answer_file)
            return Work(work.answer, "", work.source) if needless else work
    if needs_patch:
        raise Failure(
            f"{task.get_family_display()} tasks are graded on their files, and the trajectory holds no "
            "patch. Its calls are not run again. Put a diff in `extra.patch` to have it graded."
        )
    raise Failure("The trajectory holds no final answer. Put one in `extra.answer` to have it graded.")


def caution(trajectory: Trajectory, task: Task, work: Work) -> str:
    """Empty if the work is all that the trajectory can have left."""
    support = support_for(task)
    if support.set_up is None or all(call.submits for call in steps.all_calls(trajectory.steps)):
        return ""
    if not support.answer_file:
        return "Only the patch is graded. Whatever else the calls changed, such as packages, is missing."
    graded, missing = (
        ("answer and the patch are", "systems") if work.patch else ("answer is", "documents and systems")
    )
    return (
        f"Only the {graded} graded. The calls are not run again, so what they changed in the {missing} is "
        "missing: a rubric item that wants such a change fails, and one that wants none passes."
    )


def _candidates(trajectory: Trajectory, task: Task) -> Iterator[Work]:
    yield _among(trajectory.extra or {}, "the file's extra")
    if trajectory.continued_trajectory_ref:
        raise Failure("The trajectory goes on in another file, so its final work is not in this one.")
    calls = list(steps.all_calls(trajectory.steps))
    yield from (_among(call.call.arguments, "the submit call") for call in calls[::-1] if call.submits)
    name, spec = support_for(task).answer_file, task.revision.spec
    if (
        name
        and isinstance(spec, SandboxSpec)
        and (text := answer_file.replay(calls, spec.cwd, name)) is not None
    ):
        yield Work(text, "", f"the calls that wrote {name}")
        return
    last = next((step for step in reversed(trajectory.steps) if step.source == "agent"), None)
    if last and not last.tool_calls:  # words that go with a call are not a final response
        yield Work(steps.written(last.message), "", "the last message")


def _only_writes(patch: str, name: str) -> bool:
    """Such a patch would take a sandbox to say what the answer says."""
    return set(re.findall(r"^diff --git (.*)", patch, re.MULTILINE)) == {f"a/{name} b/{name}"}


def _among(values: dict[str, Any], source: str) -> Work:
    def first(names: tuple[str, ...]) -> str:
        texts = (values.get(name) for name in names)
        return next((text for text in texts if isinstance(text, str) and text.strip()), "")

    return Work(first(ANSWERS), first(PATCHES), source)
