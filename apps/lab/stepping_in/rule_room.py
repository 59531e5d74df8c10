"""The rule environment of a rubric: the grader's own layout, and each rule's script to read, edit and run."""

import json
import re
import shlex

from apps.grading.graders.outcome import Trial
from apps.grading.graders.rubric import examination, rules
from apps.grading.graders.rubric.inside import protocol
from apps.grading.graders.rubric.options import RubricOptions
from apps.lab.stepping_in import kit
from apps.lab.stepping_in.kit import Briefing
from apps.sandboxes.box import Box
from apps.tasks.specs import GeneralSpec

FOLDER = "/lab"


def furnish(spec: GeneralSpec, trial: Trial, box: Box) -> Briefing:
    materials, problem, complaint = trial.materials(), "", ""
    try:
        examination.Examination(trial, box, materials).lay_out()
    except examination.ChoreFailed as failure:
        problem, complaint = str(failure), trial.steps[-1].result.errors.decode(errors="replace")[-4000:]
    rubric = materials.rubric
    contents = {"rubric.json": rubric.model_dump_json(indent=2, exclude={"check_code"}).encode()}
    listed = []
    for number, item in enumerate(rubric.items, 1):
        if item.method == "rule":
            name = f"rules/{number:02}-{re.sub(r'[^A-Za-z0-9_]+', '_', item.id)[:60]}.py"
            source = rules.assemble(materials.helpers, rubric.check_code, item.fn)
            contents[name] = source.encode(errors="replace")
            word = shlex.quote(item.id) if item.id.isprintable() else number
            rule = {"number": number, "id": item.id, "command": f"rule {word}", "script": f"{FOLDER}/{name}"}
            listed.append({**rule, "refusal": rules.refusal(rubric.check_code, item.fn)})
    box.replace_folder(FOLDER, contents)
    box.run(["ln", "-s", protocol.BEFORE, protocol.AFTER, FOLDER])
    seconds = RubricOptions.model_validate(trial.options).rule_seconds
    settings = {
        "rules": listed,
        "runner": examination.command_for("run_rule", str(seconds)),
        "cwd": "/grader",
        "seconds": seconds,
        "result": protocol.RESULT,
        "missing": protocol.MISSING,
        "out_of_time": protocol.OUT_OF_TIME,
    }
    history = [str(rule["command"]) for rule in reversed(listed)]
    kit.install(
        box, {"rules.json": json.dumps(settings).encode(), "rule.py": kit.program("rule.py")}, history
    )
    return Briefing("rule" if listed else "", problem=problem, complaint=complaint, rules=listed)
