"""The Chinese briefs are synthetic."""

import json
from io import StringIO

import pytest
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command

from apps.grading.models import JudgeCall
from apps.tasks.importing import import_paths
from apps.tasks.models import Amendment, Task
from apps.tasks.music import corrections, values
from apps.tasks.music.preparing import TEXTURES
from tests.support.judge import KEY, error, says
from tests.support.rows import music_row, write_dataset

VAGUE = "创作一首G大调的波尔卡，篇幅32小节。手风琴自己走4小节。轻轻来，热闹一阵，再轻轻走。"
COMPLETE = (
    "A polka in G major, 32 bars long, scored for piano. Texture: plain. Open with 4 bars of accompaniment."
    " Dynamics: p, f, p. No ornaments."
)


@pytest.fixture(autouse=True)
def tasks(db, tmp_path, settings):
    storage = {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": tmp_path / "files"},
    }
    settings.STORAGES = {**settings.STORAGES, "default": storage}
    settings.MIMO_JUDGE_PARALLEL = 1
    rows = [music_row(id, VAGUE, lang="zh") for id in ("a", "b")]
    import_paths([write_dataset(tmp_path / "dataset", [*rows, music_row("c", COMPLETE)])])


def reply(**said):
    return says(json.dumps(dict.fromkeys(values.FIELDS) | said))


def prepare(*arguments, fails=False):
    out = StringIO()
    try:
        call_command("prepare_constraints", "--json", *arguments, stdout=out)
        assert not fails
    except CommandError:
        if not fails:
            raise
    return {each["id"]: each for each in map(json.loads, out.getvalue().splitlines())}


def statuses(outcomes):
    return [outcomes[id]["status"] for id in sorted(outcomes)]


def revision(id="a"):
    return Task.objects.get(pk=id).revision


def test_gaps_are_filled_once_and_marked(judge):
    said = {
        "dynamics": ["p", "f", "p"],
        "opening_bars": 4,
        "instruments": ["accordion"],
        "texture": TEXTURES[0],
    }
    judge.script = [reply(key="G major", bpm=120, bars=32, **said), reply()]
    outcomes = prepare("--model", "small")
    assert statuses(outcomes) == ["filled", "nothing found", "complete"]
    assert outcomes["a"]["filled"] == said
    now = corrections.current(revision())
    assert {field for field, source in now.sources.items() if source == "llm"} == set(said)
    assert (now.dynamics, now.instruments, now.no_ornaments) == (("p", "f", "p"), ("accordion",), None)
    assert "by small" in Amendment.objects.get().note

    request = judge.requests[0]
    shape = request["response_format"]["json_schema"]
    assert (request["model"], shape["strict"], shape["schema"]["additionalProperties"]) == (
        "small",
        True,
        False,
    )
    assert shape["schema"]["required"] == values.FIELDS
    with default_storage.open(f"constraints/{revision().pk}/answered.json") as stored:
        record = stored.read().decode()
    assert json.loads(record)[0]["request"] == request and KEY not in record

    assert statuses(prepare()) == ["answered before", "answered before", "complete"]
    assert len(judge.requests) == 2
    assert [call.caller for call in JudgeCall.objects.all()] == ["constraints"] * 2


@pytest.mark.parametrize(
    ("said", "problem"),
    [
        ({"bpm": 90}, "bpm contradicts the row"),
        ({"key": "E minor"}, "key contradicts the brief"),
        ({"bars_approximate": True}, "contradicts the brief"),
        ({"opening_bars": 8}, "does not hold"),
        ({"opening_bars": 32}, "as long as the piece"),
        ({"opening_bars": "4"}, "schema"),
        ({"mood": "glad"}, "schema"),
        ({"dynamics": ["loud"]}, "not valid"),
    ],
)
def test_a_reply_with_one_wrong_value_is_not_believed_at_all(judge, said, problem):
    judge.respond = lambda prompt: reply(no_ornaments=True, **said)
    assert problem in prepare("a", fails=True)["a"]["problem"]
    assert len(judge.requests) == 4 and not Amendment.objects.exists()


def test_a_person_is_never_overridden(judge, lead):
    corrections.correct(revision(), {"instruments": ("flute",), "texture": None}, lead)
    judge.script = [reply(instruments=["tuba"], texture=TEXTURES[0], no_ornaments=True)] * 2
    assert prepare("a")["a"]["filled"] == {"no_ornaments": True}
    corrections.correct(revision(), {"no_ornaments": None}, lead)
    assert statuses(prepare("a", "--again")) == ["nothing found"]
    now = corrections.current(revision())
    assert (now.instruments, now.texture, now.no_ornaments) == (("flute",), None, None)


def test_a_run_stops_when_the_endpoint_refuses_and_goes_on_later(judge):
    judge.script = [error(401)]
    assert statuses(prepare(fails=True)) == ["failed", "not tried", "complete"]
    judge.script = [reply(no_ornaments=True), error(401)]
    assert statuses(prepare(fails=True)) == ["filled", "failed", "complete"]
    judge.script = [says("Sure, here it is!"), reply(no_ornaments=True)]
    assert statuses(prepare()) == ["answered before", "filled", "complete"]


def test_a_dry_run_lists_the_gaps_and_needs_no_model(monkeypatch):
    for name in ("OPENAI_API_KEY", "CHAT_API_KEY"):
        monkeypatch.delenv(name, raising=False)
    call_command("prepare_constraints", "--dry-run", stdout=(out := StringIO()))
    assert "a: to ask: dynamics, " in out.getvalue() and out.getvalue().endswith("2 to ask, 1 complete.\n")
    with pytest.raises(CommandError, match="Set OPENAI_API_KEY"):
        prepare()
    with pytest.raises(CommandError, match="No music task has the id z"):
        prepare("a", "z")
