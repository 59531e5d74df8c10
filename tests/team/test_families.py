"""All that uses a container or a job, in a team whose web processes have no engine of their own."""

import json
import re

import pytest

from apps.sandboxes import local_images
from apps.tasks import samples
from tests.ors.protocol import Caller
from tests.support.answers import scores
from tests.support.judge import verdict
from tests.support.needs import eventually
from tests.support.solver import Solver
from tests.support.team import SMALL_IMAGE, at_once
from tests.team import tasks

pytestmark = [pytest.mark.full, pytest.mark.timeout(1500)]

GENERAL, MUSIC = "sample-general-vendor-hold", "sample-music-jig"
PATCH = "--- /dev/null\n+++ b/answer\n@@ -0,0 +1 @@\n+42\n"
DRAFT = """
from apps.tasks import amendments, models
revision = models.Task.objects.get(pk="first").revision
print(amendments.draft(revision, {"spec": {"verifier_timeout_sec": 500}}, None, "").pk)
"""


def as_lead(team):
    lead = Solver(team.web[0], "lea", "lead")
    lead.url = team.web[0].url
    return lead


def test_workers_build_what_they_lack_and_serve_knowledge_work_music_and_code(
    team, judge, helper_image, tmp_path
):
    judge.respond = lambda prompt: verdict(prompt.item_id, True) if prompt.anchor else scores(7)
    team.start([local_images.BASE, SMALL_IMAGE, helper_image])
    at_once(lambda worker: worker.stop(), team.workers)
    for worker in team.workers:  # only they have the judge's key
        worker.environment |= judge.environment
    at_once(lambda worker: worker.work(images=True), team.workers)
    team.web[1].run("setup")
    team.web[1].home.joinpath("samples").rename(tmp_path / "out-of-reach")
    lead = as_lead(team)

    tab = lead.start(GENERAL).terminal()
    solution = {"file": ("solve.sh", samples.reference_solution(GENERAL))}
    lead.http.post(
        f"{lead.url}{lead.episode}upload/", {"path": "/dev/shm/solve.sh"}, files=solution
    ).raise_for_status()
    assert tab.ask("$(bash /dev/shm/solve.sh >&2 && echo done)") == "done"
    assert "answer.md" in lead.get("changes/").text
    lead.post("submit/").raise_for_status()
    lead.wait_for("submitted")
    ((submission,),) = team.rows("SELECT id FROM grading_submission")
    lead.http.post(f"{lead.url}/lab/open/", {"task": GENERAL}).raise_for_status()
    asked = {"system": "payables", "sql": "SELECT (6 * 7) || '-answered'"}
    page = lead.http.get(f"{lead.url}/lab/submissions/{submission}/databases/", params=asked).text
    assert "42-answered" in page, page.partition("<textarea")[2]

    (tmp_path / "piece.abc").write_text(samples.reference_answer(MUSIC))
    (tmp_path / "fix.sh").write_text(samples.reference_solution("sample-code-slugify"))
    music = team.web[0].run("grade", MUSIC, "--answer", tmp_path / "piece.abc", "--json")
    code = team.web[1].run("grade", "sample-code-slugify", "--script", tmp_path / "fix.sh", "--json")
    tasks.settle(team)

    assert [json.loads(ran.stdout)["status"] for ran in (music, code)] == ["graded", "graded"]
    code, general, music = tasks.grades(team)
    assert (code.reward, general.reward, music.engine) == (1, 1, "")
    assert music.reward > 0


def test_the_api_imports_audits_and_the_lab_reach_the_engines(team, tmp_path):
    tasks.add_to(team, local_images.BASE).start([local_images.BASE])  # it has git, to apply a patch
    lead = as_lead(team)

    model = Caller(team.web[0].url, team.web[0].run("token", "bot").stdout.strip()).start(
        "MimoGeneral", "first"
    )
    model.text("bash", command=tasks.SOLVE)
    model.url = team.web[1].url
    assert "42" in model.text("bash", command="cat /srv/answer")
    assert model.call("submit")["output"]["reward"] == 1

    (tmp_path / "answers.jsonl").write_text(json.dumps({"task_id": "second", "author": "m", "patch": PATCH}))
    imported = team.web[1].run("import_submissions", tmp_path / "answers.jsonl", "--json")
    assert json.loads(imported.stdout)["statuses"] == {"graded": 1}
    tasks.settle(team)

    lead.http.post(f"{lead.url}/lab/open/", {"task": "first"}).raise_for_status()
    (grade,) = team.rows("SELECT min(id) AS id FROM grading_grade")
    shell = lead.http.post(f"{lead.url}/lab/grades/{grade.id}/debug/").url.split("/")[-2]
    lead.episode = f"/episodes/{shell}/"
    lead.wait_for("active")
    tab = lead.terminal()
    tab.socket.send(b"\x15")  # clears the command that was typed for the lead
    assert tab.ask("$(cat /srv/answer; ls /tests)").split() == ["42", "test.sh"]

    runs = f"{lead.url}/lab/runs/new/"
    scope = {"amendment": team.python(DRAFT)}
    shown = re.search(r'name="shown" value="([^"]+)"', lead.http.get(runs, params=scope).text)[1]
    lead.http.post(runs, {**scope, "shown": shown}).raise_for_status()
    eventually(lambda: len(tasks.grades(team)) == 3, 300)
    assert [(row.task, row.reward) for row in tasks.grades(team)] == [
        ("first", 1),
        ("first", 1),
        ("second", 1),
    ]

    audited = json.loads(team.web[0].run("audit", "third", "--json").stdout)
    assert audited["id"] == "third"
    probes = dict(team.rows("SELECT probe, state FROM lab_proberun"))
    assert probes["start"] == "clean"
    assert "fault" not in probes.values()
