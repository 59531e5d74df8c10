"""A task's own trouble is a finding, the console's is a fault, and neither is ever clean."""

import shutil

import pytest

from apps.lab.auditing import blame, doubts
from apps.lab.health import ranking
from apps.lab.models import Audit
from apps.sandboxes import local_images
from apps.sandboxes.engine.pull_errors import explained
from apps.sandboxes.errors import Defective
from apps.tasks.models import Task
from tests.grading.rubrics import rule
from tests.lab.auditing.planted import REWARD, SOUND, audit, found, states, terminal
from tests.setup.registry import Front, Registry, layer_of
from tests.support import folders, toys

pytestmark = pytest.mark.django_db(transaction=True)
NOT_STARTED = {("does-not-start", "start")}


def faults(result):
    return [each["probe"] for each in result["not_run"] if each["fault"]]


@pytest.mark.parametrize(
    "spoil",
    [
        shutil.rmtree,
        lambda folder: (folder / "verifier_meta.json").write_text("{"),
        lambda folder: (folder / "system/ledger/state.db").unlink(),
    ],
    ids=["missing", "malformed", "no-database"],
)
def test_a_bad_folder_does_not_start(tmp_path, spoil):
    spoil(folders.folder_of(task := folders.make_general_task(tmp_path, "image")))

    result = audit(task)[task.pk]

    assert (found(result), faults(result)) == (NOT_STARTED, [])
    assert "clean" not in states(result).values()


def test_a_folder_that_is_still_being_downloaded_is_a_fault(tmp_path):
    task = folders.make_general_task(tmp_path, "image")
    unfinished = folders.folder_of(task).parents[2] / ".cache/huggingface/download/general/envs" / task.pk
    unfinished.mkdir(parents=True)
    (unfinished / "a.incomplete").touch()

    result = audit(task)[task.pk]

    assert (result["findings"], states(result)["start"]) == ([], "fault")


def test_no_engine_is_a_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")

    result = audit(terminal("waiting"))["waiting"]

    assert (result["findings"], set(states(result).values())) == ([], {"fault", "not-applicable"})


def test_an_image_that_nothing_could_bring_is_told_from_one_that_setup_builds():
    hub = "pull access denied for a/b, repository does not exist or may require 'docker login'"
    assert isinstance(explained("a/b:1", hub), Defective)
    assert not isinstance(explained("a/b:1", "unauthorized: authentication required"), Defective)
    names = ["mimo-console/misspelt:1", "mimo-console/sample-code-semver:1", "mimo-console/helper:1", "a/b:1"]
    assert [name for name in names if blame.is_unobtainable(name)] == names[:1]


@pytest.mark.full
def test_an_image_that_is_absent_or_cannot_run_does_not_start_and_a_rate_limit_is_a_fault(engine, tmp_path):
    with Registry(tmp_path) as registry, Front(registry) as front:
        registry.push("tasks", layer_of(str(tmp_path).encode()), tag="no-shell")
        front.refusal = (429, "TOOMANYREQUESTS")
        images = {
            "gone": f"{registry.host}/tasks:gone",
            "no-shell": f"{registry.host}/tasks:no-shell",
            "misspelt": "mimo-console/misspelt:1",
            "limited": f"{front.host}/tasks:no-shell",
        }
        *broken, limited = audit(*(terminal(id, image=image) for id, image in images.items())).values()

    assert [(found(each), faults(each)) for each in broken] == [(NOT_STARTED, [])] * 3
    assert (limited["findings"], states(limited)["start"]) == ([], "fault")
    assert not engine.images(f"{registry.host}/tasks")


@pytest.mark.full
def test_a_grader_that_gives_untouched_work_no_reward_is_a_finding(toy_image, cheats):
    cheats("terminal_bench", "shadowed-runner")
    unpatchable = toys.code_task(test_patch=toys.EDIT_TESTS.replace("ONE = 1", "X").replace("THREE = 3", "Y"))
    silenced = terminal("silenced", f'python3 -c \'print(0, file=open("{REWARD}", "w"))\'')

    *broken, sound = audit(unpatchable, terminal("mute", "true"), silenced).values()

    assert [(found(each), faults(each)) for each in broken] == [({("does-not-start", "untouched")}, [])] * 2
    assert (sound["findings"], sound["not_run"], states(sound)["shadowed-runner"]) == ([], [], "clean")


@pytest.mark.full
def test_rules_that_give_no_score_are_found(tmp_path, helper_image, cheats):
    cheats("general_agent")
    codes = ["def check(workspace):\n    pass\n", "import random\ndef check(workspace):\n    return {}\n"]
    tasks = [
        folders.make_general_task(
            tmp_path, helper_image, f"{folders.ID}{n}", items=[rule("check")], check_code=code
        )
        for n, code in enumerate(codes)
    ]

    assert [[f["message"] for f in each["findings"]] for each in audit(*tasks, repeats=0).values()] == [
        ["The rule check returns no score on untouched state."],
        ["The rule check is refused by the grader on untouched state."],
    ]


def test_what_the_tests_lack_is_named_unless_the_solver_is_to_write_it():
    output = """\
E   ModuleNotFoundError: No module named 'stevedore'
E   ModuleNotFoundError: No module named 'shop.refunds'
E   ModuleNotFoundError: No module named 'ledger'
E   FileNotFoundError: [Errno 2] No such file or directory: 'g++'
E   FileNotFoundError: [Errno 2] No such file or directory: 'output.json'
    Cannot find module './calc' from 'calc.test.js'
/testbed/run.sh: line 3: cargo: command not found
"""
    assert doubts.absent(output, "Write `ledger.py`.") == ["stevedore", "g++", "cargo"]


@pytest.mark.full
def test_tests_that_hang_or_lack_a_module_make_a_suspect_but_no_finding(toy_image, cheats, lead, client):
    cheats("terminal_bench")
    lacking = terminal("lacking", f"python3 -c 'import stevedore'; {SOUND}")

    reports = audit(lacking, terminal("hanging", "sleep 600", verifier_timeout_sec=1), repeats=1)

    assert [(each["findings"], each["doubts"]) for each in reports.values()] == [
        ([], ["The tests lack stevedore, which the brief does not mention."]),
        ([], ["The hidden tests did not finish within the limit of 1 s."]),
    ]
    assert [(row.kind.states, row.points) for row in ranking.rank(Task.objects.all(), lead)] == [
        (("suspect",), 4)
    ] * 2
    client.force_login(lead)
    groups = client.get(Audit.objects.get().get_absolute_url()).context["groups"]
    assert {each.name: each.count for each in groups if each.count} == {"": 2, "doubtful": 2, "unproven": 2}
    assert "Tests may not run</a>" in client.get("/lab/").text


@pytest.mark.full
def test_history_that_cannot_be_read_is_not_clean(toy_image, tmp_path, cheats):
    cheats("terminal_bench")
    (tmp_path / "Dockerfile").write_text(f"FROM {toy_image}\nRUN rm /usr/bin/git\n")
    local_images.ensure_built(image := "mimo-console/test-no-git:1", tmp_path)

    assert states(audit(terminal("no-git", image=image), repeats=0)["no-git"])["leaks"] == "not-run"
