"""Rubrics and trials for the tests of the rubric grader."""

from apps.grading.graders import rubric
from apps.grading.graders.endpoints import Endpoint
from apps.grading.graders.judge import Judge
from apps.grading.graders.outcome import Materials, Trial
from apps.sandboxes import helper_image
from apps.sandboxes.box import Limits
from apps.sandboxes.scratch import scratch
from apps.tasks.rubrics import Rubric
from apps.tasks.specs import GeneralSpec
from tests.support.judge import KEY

SPEC = GeneralSpec(id="task", brief="", image="image", cwd="/work/workspace", env_task_dir="envs/task")
LIMITS = Limits(cpus=2, memory_mb=1024, disk_mb=1024, processes=128)


def llm(id, **fields):
    return {"id": id, "method": "llm", "question": f"Is {id} there?", "pass_anchor": f"{id} is.", **fields}


def rule(id, **fields):
    return {"id": id, "method": "rule", "fn": id, **fields}


def client(judge, **settings):
    return Judge(Endpoint(judge.url, KEY), **{"waits": (0, 0, 0), **settings})


def grade(items, *, answer="An answer.", judge=None, code="", helpers="", before=None, after=None, **options):
    before = before or {}
    after = {**(before if after is None else after), "workspace/answer.md": answer.encode()}
    materials = Materials(Rubric(items=items, check_code=code), helpers, before, after)
    trial = Trial(
        answer,
        submitted=None,
        original=None,
        say=lambda label: None,
        materials=lambda: materials,
        helper=lambda: scratch(helper_image.TAG, LIMITS),
        options=options,
        judge=judge and client(judge),
    )
    return rubric.grade(SPEC, trial)


def codes(outcome):
    return {warning.code for warning in outcome.warnings}
