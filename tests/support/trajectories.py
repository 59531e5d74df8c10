"""ATIF documents and Harbor folders, and importing them."""

import io
import json
from contextlib import suppress

from django.core.management import call_command


def says(message, source="agent", **fields):
    return {"source": source, "message": message, **fields}


def calls(name, result="ok", **arguments):
    call = {"tool_call_id": "c", "function_name": name, "arguments": arguments}
    return says("", tool_calls=[call], observation={"results": [{"source_call_id": "c", "content": result}]})


def document(*steps, model="a-model", brief="Do it.", **extra):
    numbered = enumerate([says(brief, "user"), *steps], 1)
    return {
        "schema_version": "ATIF-v1.8",
        "agent": {"name": "harness", "version": "1", "model_name": model},
        "steps": [{"step_id": number, **step} for number, step in numbered],
        "extra": extra,
    }


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value, indent=2))
    return path


def trial(folder, task_name, trajectory, reward=None, model="harbor-model"):
    result = {
        "task_name": task_name,
        "trial_name": folder.name,
        "agent_info": {"name": "harness", "version": "1", "model_info": {"name": model}},
        "verifier_result": None if reward is None else {"rewards": {"reward": reward}},
    }
    write(folder / "result.json", result)
    write(folder / "config.json", {"task": {"path": task_name}})
    write(folder / "verifier" / "reward.json", {"reward": reward})
    if trajectory:
        write(folder / "agent" / "trajectory.json", trajectory)
    return folder


def imported(*arguments):
    """The command's JSON, with its exit code."""
    out, code = io.StringIO(), 1
    with suppress(SystemExit):
        call_command("import_trajectories", *map(str, arguments), "--json", stdout=out)
        code = 0
    return json.loads(out.getvalue()) | {"exit": code}
