"""Run rules by item id or number, through the grader's own runner. With no argument, run them all."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

SETTINGS = Path("/.mimo-lab/rules.json")


def run(rule: dict[str, Any], settings: dict[str, Any]) -> bool:
    print(f"== {rule['id']} ({rule['script']})", flush=True)
    if rule["refusal"]:
        print(f"The grader gives 0 without running this. {rule['refusal']}", flush=True)
    with Path(rule["script"]).open("rb") as script:
        ran = subprocess.run(settings["runner"], cwd=settings["cwd"], stdin=script, capture_output=True)
    for line in ran.stdout.decode(errors="replace").splitlines():
        if line.startswith(settings["result"]):
            print("Returned:", readable(line.removeprefix(settings["result"])))
        elif line.startswith(settings["missing"]):
            print("The helper image lacks:", line.removeprefix(settings["missing"]))
        elif line:
            print(line)
    print(ran.stderr.decode(errors="replace").replace('"/tmp/check.py"', f'"{rule["script"]}"'), end="")
    if ran.returncode == settings["out_of_time"]:
        print(f"It did not finish within {settings['seconds']:g} s.")
    return ran.returncode == 0


def readable(result: str) -> str:
    try:
        return json.dumps(json.loads(result), ensure_ascii=False).encode(errors="replace").decode()
    except ValueError:
        return result


def main(wanted: list[str]) -> int:
    settings = json.loads(SETTINGS.read_text())
    rules = settings["rules"]
    known = {str(rule["number"]): rule for rule in rules} | {rule["id"]: rule for rule in rules}
    if not rules:
        print("This rubric has no rules.")
        return 2
    if unknown := [name for name in wanted if name not in known]:
        print(f"No rule is called {unknown[0]}. Give one of these ids or numbers:")
        print("\n".join(f"{rule['number']:>4}  {rule['id']}" for rule in rules))
        return 2
    finished = [run(rule, settings) for rule in [known[name] for name in wanted] or rules]
    return 0 if all(finished) else 1


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
