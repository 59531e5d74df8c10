"""The Chinese brief is synthetic."""

import pytest

from apps.accounts.models import Role, User
from apps.episodes.models import Episode, Purpose, State
from apps.tasks import amendments
from apps.tasks.importing import import_paths
from apps.tasks.models import Amendment, Task, TaskRevision
from apps.tasks.music import corrections
from tests.support.rows import code_row, music_row, write_dataset

BRIEF = "创作一首G大调、116 BPM中板、2/4拍的波尔卡，篇幅32小节。开头4小节由单簧管独奏。力度从p到f再回到p。"


@pytest.fixture
def task(db, tmp_path):
    import_paths([write_dataset(tmp_path, [music_row("gK-9000", BRIEF, lang="zh"), code_row("code")])])
    return Task.objects.get(pk="gK-9000")


@pytest.fixture
def reviewer(client, db):
    client.force_login(user := User.objects.create_user("reviewer", role=Role.REVIEWER))
    return user


def shown(client, task):
    """What a browser would send if the form were saved untouched."""
    panel = client.get(task.get_absolute_url()).context["constraints"]
    values = {field.name: field.value() for field in panel["form"]}
    return {"seen": panel["seen"], **{name: "" if value is None else value for name, value in values.items()}}


def save(client, task, form=None, **edits):
    data = {**(form or shown(client, task)), **edits}
    return client.post(f"/revisions/{task.revision_id}/constraints/", data, follow=True)


def undo(client, task, entry):
    return client.post(f"/revisions/{task.revision_id}/constraints/{entry.id}/undo/", follow=True)


def test_an_annotator_sees_values_and_sources_but_cannot_correct(client, task, annotator):
    client.force_login(annotator)
    page = client.get(task.get_absolute_url()).text
    for words in (
        "G major",
        "Inferred from the tag",
        "Unknown, so it",
        "row says 120, but the brief says 116",
    ):
        assert words in page
    assert '<span class="badge warn">Inferred from the tag' in page
    assert '<span class="muted small">From the brief' in page
    assert "Correct a value" not in page
    assert save(client, task, key="D major").status_code == 403
    assert client.post(f"/revisions/{task.revision_id}/constraints/1/undo/").status_code == 403
    assert not Amendment.objects.exists()


def test_a_correction_is_in_force_at_once_and_the_row_is_kept(client, task, reviewer):
    before = corrections.current(task.revision)
    page = save(client, task, key="降ｅ小调", dynamics="", instruments="长笛、cello", note="<b>why</b>").text
    now = corrections.current(task.revision)
    assert (now.key, now.dynamics, now.instruments) == ("Eb minor", None, ("flute", "cello"))
    assert {field for field, source in now.sources.items() if source == "person"} == {"key", "instruments"}
    assert (now.texture, now.sources["texture"]) == (before.texture, "tag")
    assert "was G major" in page and "Unset" in page and "&lt;b&gt;why" in page
    assert Amendment.objects.get().author == reviewer
    assert TaskRevision.objects.get(task=task).content == task.revision.content


def test_saving_an_untouched_form_changes_nothing(client, task, reviewer):
    assert "No value was changed" in save(client, task).text
    assert not Amendment.objects.exists()


@pytest.mark.parametrize(
    ("edits", "remedy"),
    [
        ({"key": "H major"}, "Write a key as"),
        ({"key": "D# major"}, "no key signature"),
        ({"meter": "4/5"}, "Write a meter as"),
        ({"bpm": "0"}, "greater than or equal to 1"),
        ({"voices": "two"}, "whole number"),
        ({"dynamics": "p loud p"}, "such as p mf p"),
        ({"instruments": "flute, kazoophone"}, "kazoophone"),
        ({"opening_instrument": "flute and cello"}, "Name one instrument"),
        ({"bars": "4"}, "shorter than the piece"),
        ({"bars": "", "bars_approximate": "True"}, "number of bars too"),
        ({"opening": "accompaniment", "opening_instrument": "flute"}, "applies only if"),
    ],
)
def test_a_bad_value_is_refused_and_the_typing_is_kept(client, task, reviewer, edits, remedy):
    page = save(client, task, note="my long reason", **edits).text
    assert remedy in page and "my long reason" in page
    assert not Amendment.objects.exists()


def test_unsetting_a_count_unsets_what_qualifies_it(client, task, reviewer):
    save(client, task, bars="", opening_bars="")
    now = corrections.current(task.revision)
    assert (now.bars_approximate, now.opening, now.opening_instrument) == (None, None, None)


def test_a_stale_page_keeps_what_was_changed_meanwhile(client, task, reviewer):
    stale = shown(client, task)
    save(client, task, bars="40")
    amendment = amendments.draft(
        task.revision, {**amendments.changes_in_force(task.revision), "other": 1}, None, ""
    )
    amendments.promote(task.revision, amendment, None)
    save(client, task, stale, key="D major")
    now = corrections.current(task.revision)
    assert (now.bars, now.key, amendments.changes_in_force(task.revision)["other"]) == (40, "D major", 1)


def test_undoing_takes_back_one_change_and_keeps_the_history(client, task, reviewer):
    imported = corrections.current(task.revision)
    for edits in ({"key": "D major"}, {"key": "A major"}, {"bars": "40"}):
        save(client, task, **edits)
    bars, second, first = corrections.history(task.revision)
    assert "cannot be undone" in undo(client, task, first).text
    undo(client, task, second)
    now = corrections.current(task.revision)
    assert (now.key, now.bars) == ("D major", 40)
    undo(client, task, first)
    undo(client, task, bars)
    assert corrections.current(task.revision) == imported
    assert len(corrections.history(task.revision)) == 6


def test_a_value_typed_back_is_the_briefs_again(client, task, reviewer):
    save(client, task, key="D major")
    save(client, task, key="G major")
    assert corrections.current(task.revision).sources["key"] == "brief"


@pytest.mark.parametrize("state", [State.PAUSED, State.STOPPED])
def test_a_pause_hides_the_constraints_with_the_brief(client, task, reviewer, state):
    form = shown(client, task)
    save(client, task, bars="40")
    Episode.objects.create(
        solver=reviewer, task=task, revision=task.revision, state=state, purpose=Purpose.PRACTICE
    )
    for page in (client.get(task.get_absolute_url()), save(client, task, form, opening_bars="99")):
        assert not any(words in page.text for words in ("32 bars", "40 bars", "clarinet", "p → f"))


def test_only_a_music_task_has_constraints(client, task, reviewer):
    code = Task.objects.get(pk="code")
    assert "Constraints" not in client.get(code.get_absolute_url()).text
    assert save(client, code, {"key": "C major"}).status_code == 404
