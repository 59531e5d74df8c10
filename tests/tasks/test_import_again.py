from apps.tasks import history
from apps.tasks.models import Change, SearchEntry, Source, Task, TaskRevision
from tests.support.rows import code_row, music_row


def many(count):
    return [code_row(f"task-{number}") for number in range(count)]


def dropped():
    return sorted(task.pk for task in Task.objects.all() if task.is_dropped)


def story(task_id):
    return [(entry.label, entry.parts) for entry in reversed(history.of(Task.objects.get(pk=task_id)))]


def test_importing_again_changes_nothing(load):
    def everything():
        return [list(model.objects.values()) for model in (Task, TaskRevision, Change, SearchEntry, Source)]

    load(*many(3), music_row())
    before = everything()
    assert load(music_row(), *reversed(many(3))).summary == "0 added, 0 changed, 4 unchanged"
    assert everything() == before


def test_a_task_that_changes_and_reverts_keeps_both_revisions(load):
    load(code_row("a", "One"))
    first = Task.objects.get().revision
    assert load(code_row("a", "Two", test_command="true")).changed == 1
    assert Task.objects.get().title == "Two"
    assert load(code_row("a", "One")).changed == 1
    assert (Task.objects.get().revision, TaskRevision.objects.count()) == (first, 2)
    assert story("a") == [("Imported", []), *[("Changed", ["the brief", "the hidden tests"])] * 2]


def test_a_dropped_task_keeps_its_attempts_and_can_return(load, attempt, annotator):
    load(*many(3))
    attempt(annotator, Task.objects.get(pk="task-2"), 1)
    assert load(*many(2)).dropped == 1
    assert load(*many(2)).dropped == 0
    assert load(*many(3)).returned == 1
    assert story("task-2") == [("Imported", []), ("Dropped", []), ("Returned", [])]
    assert (dropped(), Task.objects.get(pk="task-2").episodes.count()) == ([], 1)


def test_a_newer_copy_in_another_folder_drops_and_takes_over(load, tmp_path):
    load(*many(4), music_row())
    load(*many(3), folder="newer")
    assert dropped() == ["task-3"]
    assert Task.objects.get(pk="task-0").source.folder == str(tmp_path / "newer")


def test_unrelated_files_drop_nothing_of_each_other(load):
    load(*many(5))
    load(code_row("mine"), folder="mine")
    load(*many(5))
    assert dropped() == []


def test_an_unrelated_file_in_the_same_place_drops_nothing(load):
    load(*many(5))
    load(code_row("mine"))
    load(code_row("mine"))
    assert dropped() == []


def test_a_file_cut_down_in_place_drops_nothing_and_a_later_copy_still_can(load):
    load(*many(30))
    for _ in range(2):
        load(*many(2))
        assert dropped() == []
    load(*many(29))
    assert dropped() == ["task-29"]


def test_an_extract_drops_nothing_and_says_so(load):
    load(*many(5))
    report = load(*many(2), folder="extract")
    assert dropped() == []
    assert "looks like an extract" in report.notes[0]


def test_a_row_that_went_bad_keeps_its_last_revision(load):
    load(code_row("a"), code_row("b"))
    assert load(code_row("a"), code_row("b", cwd="")).bad == 1
    assert story("b") == [("Imported", [])]


def test_nothing_is_dropped_while_a_row_has_no_readable_id(load):
    load(code_row("a"), code_row("b"))
    nameless = code_row("b")
    nameless["extra_info"] |= {"instance_id": None, "instance_json": "{"}
    assert "could be any of them" in load(code_row("a"), nameless).notes[0]
    assert dropped() == []


def test_samples_and_the_dataset_leave_each_other_alone(load):
    load(code_row("sample"), samples=True)
    load(code_row("real"))
    assert load(code_row("sample"), code_row("real"), samples=True).bad == 1
    assert {task.pk: task.standing for task in Task.objects.all()} == {"sample": "sample", "real": "test"}
