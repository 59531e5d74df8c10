"""A team's machines share the database and the storage, and no other folder."""

import shutil

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.jobs.progress import silent
from apps.lab.health.exporting import originals
from apps.tasks import folders, jobs, samples, splits
from apps.tasks.folders import storing
from apps.tasks.importing import import_paths
from apps.tasks.models import Task, TaskFolder
from tests.support import rows
from tests.support.folders import make_general_task
from tests.tasks.test_folders_hub import hub  # noqa: F401  (a fixture)


@pytest.fixture(autouse=True)
def move(db, settings, tmp_path):
    """To another machine, which does not see this one's home."""
    settings.MIMO_TEAM = True
    homes = (tmp_path / f"home-{number}" for number in range(9))
    settings.MIMO_HOME = next(homes)
    settings.MIMO_HOME.mkdir()

    def move():
        shutil.rmtree(settings.MIMO_HOME)
        settings.MIMO_HOME = next(homes)
        settings.MIMO_HOME.mkdir()

    return move


def excluded():
    return list(Task.objects.filter(standing="excluded").values_list("pk", flat=True))


def test_the_own_list_of_exclusions_holds_everywhere_until_it_is_replaced_on_purpose(load, move):
    both = [rows.code_row("a"), rows.code_row("b")]
    splits.own_list().write_text("a too slow\n")
    load(*both)
    move()
    call_command("import_tasks", "--exclusions-only")
    assert excluded() == ["a"]
    splits.own_list().write_text("b flaky\n")
    assert "is not the team's list" in load(*both).notes[-1]
    assert excluded() == ["a"]
    call_command("import_tasks", "--exclusions-only")
    assert excluded() == ["b"]
    splits.own_list().write_text("")
    call_command("import_tasks", "--exclusions-only")
    assert excluded() == []


def test_the_samples_have_their_folders_and_rows_on_every_machine(move):
    samples.import_samples()
    move()
    tasks = list(Task.objects.all())
    general = [task for task in tasks if folders.has_folder(task)]
    assert general and all(folders.obtain(task).files("workspace/") for task in general)
    assert len(originals.find({task.pk: task.revision.spec for task in tasks}, silent)) == len(tasks)


def test_original_rows_from_the_hub_are_downloaded_again(hub, move):  # noqa: F811
    move()
    assert list(originals.find({"first": Task.objects.get(pk="first").revision.spec}, silent)) == ["first"]


def test_a_dataset_out_of_sight_is_not_the_tasks_fault(tmp_path):
    task = make_general_task(tmp_path / "there", "image")
    assert "fetch_folders --all" in import_paths([task.source.folder]).report["notes"][0]
    (tmp_path / "there").rename(tmp_path / "unseen")
    assert folders.whereabouts(task) == folders.Whereabouts.ELSEWHERE
    with pytest.raises(Failure, match=r"does not see .*there.*fetch_folders --all") as refusal:
        folders.obtain(task)
    assert not isinstance(refusal.value, folders.BadFolder)
    with pytest.raises(Failure, match="The worker that took this import does not see"):
        jobs.import_tasks(Job(arguments={"path": task.source.folder}), silent)


def test_two_machines_that_store_one_folder_at_once_share_the_copy(tmp_path, monkeypatch, move, settings):
    settings.MEDIA_ROOT = tmp_path / "files"
    task, save = make_general_task(tmp_path, "image"), default_storage.save

    def overtaken(name, content):
        monkeypatch.undo()
        settings.MIMO_HOME = tmp_path
        folders.obtain(task)
        return save(name, content)

    monkeypatch.setattr(default_storage, "save", overtaken)
    folder = folders.obtain(task)
    assert TaskFolder.objects.get() == folder and storing.is_kept(folder)
    assert default_storage.listdir("folders")[1] == [f"{folder.pk}.tar"]
