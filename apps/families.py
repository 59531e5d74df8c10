"""The one table that gives each family its set-up, its grader and its workbench."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from apps.grading.graders import rubric, terminal_bench, test_patch
from apps.grading.graders.outcome import Outcome, Trial
from apps.jobs.errors import Failure
from apps.sandboxes.preparation import PLAIN, REPOSITORY, WORKSPACE, SetUp
from apps.tasks.models import Family, Task


@dataclass(frozen=True)
class Support:
    set_up: SetUp
    grader: Callable[[Any, Trial], Outcome]  # takes the family's own kind of spec
    workbench: str  # a template
    rules: str  # what a solver is told besides the brief
    answer_file: str = ""  # in the working folder, if the final response is a file


FAMILIES: dict[str, Support] = {
    Family.CODE: Support(
        set_up=REPOSITORY,
        grader=test_patch.grade,
        workbench="episodes/workbench/code.html",
        rules=(
            "Fix the source. Do not change or fabricate tests: hidden tests are applied over your work "
            "when you submit, and the reward is 1 only if they pass. There is no network."
        ),
    ),
    Family.TERMINAL: Support(
        set_up=PLAIN,
        grader=terminal_bench.grade,
        workbench="episodes/workbench/terminal.html",
        rules=(
            "A guard runs before the hidden tests. The reward is 0, however good the fix, if you add test or "
            "interpreter configuration anywhere in the working folder (conftest.py, pytest.ini, tox.ini, "
            "pyproject.toml, .coveragerc, sitecustomize.py, usercustomize.py, a .pth file or a virtual "
            "environment), or if you change or delete a protected file. Treat every file that the brief does "
            "not ask you to change as protected, and keep experiments in /tmp. There is no network."
        ),
    ),
    Family.GENERAL: Support(
        set_up=WORKSPACE,
        grader=rubric.grade,
        workbench="episodes/workbench/general.html",
        rules=(
            "Write your final response in answer.md. Change records and documents only where the brief asks "
            "for it: checks compare them with the originals, so a repeated write or a document saved again "
            "can cost reward. There is no network."
        ),
        answer_file="answer.md",
    ),
}


def support_for(task: Task) -> Support:
    if task.family not in FAMILIES:
        raise Failure(f"{task.get_family_display()} tasks can be browsed, but not solved here.")
    return FAMILIES[task.family]
