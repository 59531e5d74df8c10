"""The promise on stored data: what any version stored opens in this one, and grades the same."""

import zipfile

import pytest

from apps.sandboxes import local_images
from apps.tasks import samples
from tests.stores.store import CODE, SCRIPTED, STORES, TERMINAL, ask, scripted_judge
from tests.support.console import Console

each_store = pytest.mark.parametrize("store", STORES, ids=lambda store: store.folder.name)


@pytest.fixture(scope="module")
def judged(helper_image):
    """The environment of a console that has the stores' judge, and an engine with their samples' images."""
    for sample in samples.all_samples():
        if sample.id in (CODE, TERMINAL):
            local_images.ensure_built(sample.image_tag, sample.folder / "image")
    with scripted_judge() as judge:
        yield judge.environment


def without_additions(now, then):
    """A later version may add keys to an object, and may change nothing else."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: without_additions(now[key], then[key]) for key in now if key in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_additions, now, then))
    return now


def test_the_first_store_holds_every_kind_of_work():
    facts = STORES[0].facts
    families = {episode["family"] for episode in facts["exports"]["episodes"] if episode["reward"]}
    assert families == {"code", "terminal_bench", "general_agent", "music"}
    assert len(set(facts["rewards"].values())) == 4
    assert any("<>42</>" in text for text in facts["recordings"].values())
    assert {vote["reason"] for vote in facts["exports"]["votes"] if vote["rater"] != "judge"} == {SCRIPTED}
    assert all([facts["batches"], facts["amendments"], facts["probes"], *facts["searches"].values()])


@each_store
@pytest.mark.parametrize(
    "way",
    [
        "in place",
        *(pytest.param(f"into {name}", marks=pytest.mark.full) for name in ("SQLite", "PostgreSQL")),
    ],
)
def test_a_store_opens_whole_and_regrades_to_the_same_rewards(store, way, judged, tmp_path, request):
    console = Console(tmp_path / "home", **judged)
    if way == "into PostgreSQL":
        console.environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    store.unpack(console.home) if way == "in place" else console.run("restore", store.archive)
    facts, _, rewards = ask(console, "reading.facts", "reading.pages", "reading.regrade")
    assert without_additions(facts, store.facts) == store.facts
    assert rewards == store.facts["rewards"]


def rows_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: sorted(archive.open(name)) for name in archive.namelist() if name.startswith("rows/")}


@pytest.mark.full
def test_a_move_to_postgresql_and_back_keeps_every_row_page_export_and_search(postgres, tmp_path):
    first, last = Console(tmp_path / "first"), Console(tmp_path / "last")
    moved = Console(first.home, DATABASE_URL=postgres.new_database())
    STORES[-1].unpack(first.home)
    first.run("backup", tmp_path / "first.zip", "--no-images")
    moved.run("tasks")  # which makes the tables
    assert "already in place" in moved.run("restore", tmp_path / "first.zip", "--take-over").stdout
    moved.run("backup", tmp_path / "moved.zip", "--no-images")
    last.run("restore", tmp_path / "moved.zip", "--take-over")
    last.run("backup", tmp_path / "last.zip", "--no-images")
    assert (
        rows_in(tmp_path / "first.zip") == rows_in(tmp_path / "moved.zip") == rows_in(tmp_path / "last.zip")
    )
    seen = [ask(console, "reading.facts", "reading.pages") for console in (first, moved, last)]
    assert seen[0] == seen[1] == seen[2]
