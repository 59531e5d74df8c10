import pytest

from tests.faults.promises import FIXED
from tests.faults.site import CODE, GATED, GENERAL
from tests.support.needs import eventually

pytestmark = pytest.mark.full

WAITING = "The container engine does not answer. This goes on by itself when it returns."


@pytest.mark.parametrize(("ending", "frozen"), [("kill", CODE), ("stop", GENERAL)])
def test_during_work_a_freeze_and_a_grade(site, promises, ending, frozen):
    working, testing = promises.solve(CODE, "neighbour"), promises.solve(GATED)
    assert working.terminal().ask("$(echo typed | tee typed.txt)") == "typed"
    freezing = site.start(frozen)
    promises.save_file(freezing, "calc.py" if frozen == CODE else "answer.md", FIXED).raise_for_status()
    promises.submit(testing)
    site.tests_running()
    with site.relay.catching(b"/commit?") as committing:
        promises.submit(freezing, 1 if frozen == CODE else 0.75)
        assert committing.wait(120)
        getattr(site.engine, ending)()

    for solver, kind in ((testing, "grade"), (freezing, "freeze_episode")):
        eventually(lambda solver=solver: (solver.get("status/").json()["job"] or {}).get("label") == WAITING)
        assert site.row(solver, "j.kind") == (kind,)
    working.wait_for("stopped")
    assert "Your files are kept" in working.get("status/").json()["reason"]
    assert promises.save_notes(working).ok
    assert not promises.save_file(working, "late.txt", "too late\n").ok

    site.engine.start()
    site.let_tests_end(site.tests_running())
    working.post("resume/")
    working.wait_for("active")
    assert working.terminal().ask("$(cat typed.txt)") == "typed"
    promises.check()
    eventually(
        lambda: not site.query("SELECT 1 FROM sandboxes_snapshot WHERE keep AND archived_at IS NULL"), 300
    )
