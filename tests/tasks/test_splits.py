import pytest
from django.core.management import call_command

from apps.jobs.errors import Failure
from apps.tasks import exclusions, splits
from apps.tasks.models import Task
from tests.support import rows


@pytest.fixture(autouse=True)
def own_list(settings, tmp_path):
    settings.MIMO_HOME = tmp_path
    return splits.own_list()


def ids(environment, split):
    return [task.pk for task in splits.tasks_in(environment, split)]


def test_each_environment_has_the_splits_of_its_description(load):
    code, music, terminal = (
        [f"{prefix}-{n:02}" for n in range(40)] for prefix in ("code", "gK", "candidate")
    )
    load(rows.code_row("a-sample"), folder="samples", samples=True)
    members = [*map(rows.code_row, code), *map(rows.music_row, music), *map(rows.terminal_row, terminal)]
    load(*reversed(members), rows.general_row("s3k"))
    assert (ids("MimoCode", "train"), ids("MimoCode", "test")) == (code, code[:32])
    assert (ids("MimoMusic", "train"), ids("MimoMusic", "test")) == (music, music[:32])
    assert (ids("MimoGeneral", "train"), ids("MimoGeneral", "test")) == ([*terminal, "s3k"], terminal)


def test_the_test_split_is_taken_after_exclusions_and_drops(load, own_list):
    code = [f"code-{n:02}" for n in range(40)]
    load(*map(rows.code_row, code))
    own_list.write_text("code-01 too slow\n")
    load(*map(rows.code_row, code[1:]))
    assert ids("MimoCode", "test") == code[2:34]
    assert Task.objects.get(pk="code-01").exclusion == "too slow"


def test_a_shipped_exclusion_applies_until_the_user_takes_it_back(load, own_list):
    load(rows.code_row("format-code-task-000001"))
    assert Task.objects.get().exclusion.startswith("Reported by a third party")
    own_list.write_text("!format-code-task-000001\n")
    call_command("import_tasks", "--exclusions-only")
    assert ids("MimoCode", "train") == ["format-code-task-000001"]


def test_a_list_beside_a_dataset_outlasts_other_imports_and_can_be_edited(load, tmp_path):
    load(rows.code_row("a"))
    beside = tmp_path / "dataset/excluded_tasks.txt"
    beside.write_text("a\ntypo-1 slow\n太慢,a\n", encoding="utf-8")
    assert "typo-1 (line 2), 太慢,a (line 3)" in load(rows.code_row("a")).notes[0]
    load(rows.music_row(), folder="other")
    assert Task.objects.get(pk="a").exclusion == exclusions.NO_REASON
    beside.unlink()
    call_command("import_tasks", "--exclusions-only")
    assert ids("MimoCode", "train") == ["a"]


@pytest.mark.parametrize(
    "text",
    [
        "gK-0001 too slow, really",
        "\ufeffGK-0001\ttoo slow, really\r\n\r\n",
        "# Ours\n  gK-0001  # too slow, really",
        'id,reason\n"gK-0001","too slow, really"\n,,',
        "Excluded tasks\r\rgK-0001; too slow, really;",
        "- `gK-0001` – too slow, really",
        "1. gK-0001: too slow, really",
        "| gK-0001 | too slow, really |",
        "gK-0001：too slow,\u00a0really",
    ],
)
def test_a_list_is_read_however_it_was_typed(load, own_list, text):
    own_list.write_bytes(text.encode())
    load(rows.music_row("gK-0001"))
    assert Task.objects.get().exclusion == "too slow, really"


def test_a_list_in_another_encoding_is_refused_by_name(load, own_list):
    own_list.write_text("gK-0001 slow", encoding="utf-16")
    with pytest.raises(Failure, match="is not UTF-8"):
        load(rows.music_row())
