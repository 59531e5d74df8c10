"""The table that gives each family its set-up, its grader and its workbench."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from pydantic import BaseModel

from apps.grading.graders import rubric, terminal_bench, test_patch
from apps.grading.graders.abc import grader as music
from apps.grading.graders.abc.options import MusicOptions
from apps.grading.graders.options import CodeOptions, TerminalOptions
from apps.grading.graders.outcome import Item, Outcome, Trial
from apps.grading.graders.rubric.options import RubricOptions
from apps.grading.graders.rubric.scoring import outcome_of
from apps.jobs.errors import Failure
from apps.sandboxes.preparation import PLAIN, REPOSITORY, WORKSPACE, SetUp
from apps.tasks.models import Family, Task


@dataclass(frozen=True)
class Support:
    set_up: SetUp | None  # none where there is no sandbox
    grader: Callable[[Any, Trial], Outcome]  # takes the family's own kind of spec
    workbench: str  # a template
    rules: str  # what a solver is told besides the brief
    options_type: type[BaseModel]  # what a version of its grader can set
    answer_file: str = ""  # in the working folder, if the final response is a file
    options: Callable[[], dict[str, Any]] = dict  # of its grader, as this server is set up
    upstream: Mapping[str, Any] = field(default_factory=dict)  # the options in which Xiaomi's grader differs
    # From a grade's items and its breakdown, after people have replaced some verdicts.
    rescore: Callable[[Sequence[Item], Mapping[str, Any]], Outcome] = lambda items, _: outcome_of(items)
    scored: bool = False  # people give its judged item 0 to 10, not pass or fail
    hidden: str = "hidden test output"  # what revealing a grade shows
    grade_page: str = ""  # a template that shows a grade's breakdown and the answer


FAMILIES: dict[str, Support] = {
    Family.CODE: Support(
        set_up=REPOSITORY,
        grader=test_patch.grade,
        workbench="episodes/workbench/code.html",
        rules=(
            "Fix the source. Do not change or fabricate tests: hidden tests are applied over your work "
            "when you submit, and the reward is 1 only if they pass. There is no network."
        ),
        options_type=CodeOptions,
        options=lambda: CodeOptions().model_dump(mode="json"),
        upstream={"reset_paths": True},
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
        options_type=TerminalOptions,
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
        options_type=RubricOptions,
        upstream={"tier_weights": {}, "other_weight": 1.0, "evidence_limit": 20_000},
        options=lambda: RubricOptions(model=settings.MIMO_JUDGE_MODEL).model_dump(mode="json"),
        hidden="rubric",
    ),
    Family.MUSIC: Support(
        set_up=None,
        grader=music.grade,
        workbench="episodes/workbench/music.html",
        rules=(
            "Write the whole piece in ABC notation. It earns nothing unless it has the voices and bars that "
            "the brief asks for, and its bars add up to the meter. Comments are not read: name instruments "
            "in V: fields, and write dynamics as !p! and !f!."
        ),
        options_type=MusicOptions,
        options=lambda: MusicOptions(model=settings.MIMO_MUSIC_JUDGE_MODEL).model_dump(mode="json"),
        rescore=music.outcome_of,
        scored=True,
        hidden="judge's reasons",
        grade_page="music/grade.html",
    ),
}


def support_for(task: Task) -> Support:
    return FAMILIES[task.family]


def set_up_of(task: Task) -> SetUp:
    if (set_up := support_for(task).set_up) is None:
        raise Failure(f"{task.get_family_display()} tasks have no sandbox.")
    return set_up
