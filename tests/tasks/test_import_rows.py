import json

import pytest

from apps.tasks.models import Task
from tests.support import rows
from tests.support.needs import shared

SECRET = "HIDDEN-MARKER"


def test_the_four_families_go_in_and_the_others_are_counted(load):
    others = [rows.cyber_row("a"), rows.cyber_row("b"), rows.webdev_row()]
    report = load(rows.code_row(), rows.terminal_row(), rows.general_row(), rows.music_row(), *others)
    assert report.summary == "4 added, 0 changed, 0 unchanged, 3 skipped (2 cyber, 1 webdev)"
    assert list(
        Task.objects.order_by("family").values_list("family", "category", "programming_language")
    ) == [
        ("code", "", "Python"),
        ("general_agent", "Finance and insurance", ""),
        ("music", "", ""),
        ("terminal_bench", "Software", ""),
    ]


def test_the_real_rows_go_in_whole(load):
    folder = shared("dataset/samples")
    code = [json.loads(path.read_bytes()) for path in folder.glob("code/*.json")]
    music = [json.loads(line) for line in (folder / "music/briefs.jsonl").read_bytes().splitlines()]
    instance = json.loads(next(folder.glob("general/*/instance.abridged.json")).read_bytes())
    general = [
        rows.general_row(path.parent.name, path.read_text("utf-8"))
        for path in folder.glob("general/*/instruction.md")
    ]
    report = load(*code, *music, *general, rows.terminal_row(instance["instance_id"], **instance))
    assert (report.added, report.bad) == (336, 0)
    tasks = Task.objects.in_bulk()
    for row in code:
        real = json.loads(row["extra_info"]["instance_json"])
        spec = tasks[real["instance_id"]].revision.spec
        assert (spec.brief, spec.test_patch) == (real["problem_statement"], real["test_patch"])
    terminal = tasks[instance["instance_id"]]
    assert terminal.revision.spec.tests_files == json.loads(instance["tests_files"])
    assert (terminal.revision.spec.cpus, terminal.revision.spec.memory_mb) == (1, 2048)
    assert terminal.title == "Repair the SSH lifecycle exception boundaries"
    assert tasks["format-code-task-002857"].title == "Support MySQL unsigned integer"
    assert tasks["gK-0001"].title == "Piano solo in E major, 81 BPM andante, 4/4"
    assert tasks["s3k_0973_finance_insurance_zh_t1_rl_003"].language == "zh"
    assert all(
        task.title.endswith(task.revision.spec.meter) for task in tasks.values() if task.family == "music"
    )


def test_a_patch_keeps_its_bytes(load):
    patch = " \r\n+a\t \r\n\\ No newline at end of file\n+中\x0c\x00\u2028\n\n"
    load(rows.code_row(test_patch=patch))
    assert Task.objects.get().revision.spec.test_patch == patch


def test_the_image_comes_through_the_mapping(load):
    load(rows.code_row("a"))
    assert Task.objects.get().revision.spec.image == "registry.invalid/mimo:a"


def hidden_files(**files):
    return json.dumps({"test.sh": "", **files})


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (rows.code_row("bad", test_patch=None), "test_patch is missing"),
        (rows.code_row("bad", test_patch=[SECRET]), "test_patch should be a valid string"),
        (rows.code_row("bad", test_patch=f"{SECRET}\ud800"), "test_patch should be a valid string"),
        (rows.code_row("bad", test_command=" "), "test_command is empty"),
        (rows.code_row("bad", problem_statement=""), "problem_statement is empty"),
        (rows.code_row("bad", cwd="testbed"), "cwd must be an absolute path"),
        (rows.code_row("bad", cwd="/a/../b"), "cwd must be an absolute path"),
        (rows.code_row("bad", verifier_timeout_sec=0), "verifier_timeout_sec should be greater than 0"),
        (rows.code_row("bad", verifier_timeout_sec=float("nan")), "verifier_timeout_sec should be"),
        (rows.code_row("bad", instance_id="other"), "instance_id differs"),
        (rows.terminal_row("bad", memory_mb=-1), "memory_mb should be greater"),
        (rows.terminal_row("bad", tests_files=f"{{{SECRET}"), "tests_files is not valid JSON"),
        (rows.terminal_row("bad", tests_files=hidden_files(**{SECRET: "!"})), "not valid base64"),
        (rows.terminal_row("bad", tests_files=hidden_files(**{SECRET: 1})), "must map each path"),
        (rows.terminal_row("bad", tests_files=hidden_files(**{f"../{SECRET}": ""})), "goes through .."),
        (rows.terminal_row("bad", tests_files=hidden_files(**{f"/{SECRET}": ""})), "absolute"),
        (rows.terminal_row("bad", tests_files=hidden_files(**{"./test.sh": ""})), "one path twice"),
        (rows.terminal_row("bad", files={SECRET: "x"}), "has no test.sh"),
        (rows.general_row("bad", env_task_dir="../x"), "env_task_dir has a path"),
        (rows.music_row("bad", bpm=None), "bpm is missing"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_is_named_without_being_quoted_and_the_rest_go_in(load, row, problem):
    report = load(row, rows.code_row("good"))
    (bad,) = report.bad_rows
    assert bad.id == "bad"
    assert problem in bad.problem
    assert SECRET not in report.model_dump_json()
    assert [task.pk for task in Task.objects.all()] == ["good"]


@pytest.mark.parametrize("task_id", ["../up", "a b", "a/b", "..", "x" * 201])
def test_an_id_that_could_not_be_a_file_name_is_reported_by_row(load, task_id):
    (bad,) = load(rows.code_row("good"), rows.code_row(task_id, docker_image="x")).bad_rows
    assert str(bad).startswith("No id (code.parquet, row 2): instance_id must be")


def test_the_first_of_two_rows_with_one_id_is_used(load):
    report = load(rows.code_row("a", "First"), rows.code_row("a", "Second"))
    assert (Task.objects.get().title, report.bad_rows[0].row) == ("First", 2)
