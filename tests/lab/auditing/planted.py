"""Tasks with one defect each, and a way to audit them in the test's own process."""

from apps.jobs import runner
from apps.lab.auditing import audits, report
from tests.support import rows, toys

REWARD = "/logs/verifier/reward.txt"
# It runs no interpreter and no runner, so there is nothing for a solver to hook.
SOUND = f"if grep -q 'a + b' /app/calc.py; then echo 1; else echo 0; fi > {REWARD}"


def terminal(id, script=SOUND, files=(), image=toys.IMAGE, **instance):
    row = rows.terminal_row(id, files={"test.sh": script, **dict(files)}, **instance)
    return rows.make_task(rows.spec_of(row, image))


def reports_of(audit):
    return {each.task_id: report.as_json(each) for each in report.in_full(audit.tasks.all())}


def audit(*tasks, **options):
    started = audits.start("A test", [task.pk for task in tasks], audits.Options(**{"repeats": 1, **options}))
    assert runner.finish(started.job).state == "done"
    return reports_of(started)


def found(result):
    return {(finding["code"], finding["probe"]) for finding in result["findings"]}


def states(result):
    return {run["probe"]: run["state"] for run in result["probes"]}
