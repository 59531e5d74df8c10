"""Real episodes, exported, and then replayed through the tools and imported."""

import pytest

from apps.episodes import answers, headless, lifecycle, systems, tools, workspace
from apps.episodes.models import Purpose
from apps.episodes.terminals import tabs
from tests.support import folders, toys
from tests.support.answers import TUNE, music_task, scores
from tests.trajectories.documents import calls_in, exported, imported, replay, typed_in
from tests.trajectories.keyboard import keyboard

pytestmark = pytest.mark.django_db(transaction=True)
FILES = "find . -name .git -prune -o ! -type d -printf '%m %l ' -exec sha256sum {} ';' | sort"
BINARY = bytes(range(256)) * 300


def test_a_persons_episode_replays_to_the_same_files_and_grade(play, tmp_path, client, annotator):
    episode = play()
    with keyboard(episode) as main, keyboard(episode, tabs.add(episode)) as second:
        tools.create(episode, "my notes.txt", "draft")
        tools.create(episode, "my notes.txt", "第一\nsecond\n", crlf=True)
        main.run("cd docs", "export SIGN=+; file=../calc.py")
        second.run("echo broken >run.sh; rm docs/old/page.txt; touch empty; ln -s calc.py link")
        workspace.revert(episode, ["run.sh"])
        main.run('sed -i "s/a - b/a $SIGN b/" $file', "cat >new.sh <<'END'\n#!/bin/sh\n\n  echo $1\nEND")
        second.run("chmod +x docs/new.sh && false")
        workspace.upload(episode, "build/data.bin", BINARY, overwrite=False)
    files = toys.sh(episode, FILES)
    grade = headless.hand_in(episode)
    headless.end(episode)

    trajectory = exported(episode)
    steps = [step for step in trajectory["steps"] if "ready" not in step.get("extra", {}).get("typed", "")]
    assert [[call["function_name"] for call in step.get("tool_calls", ())] for step in steps] == [
        [],
        ["create"],
        *[["bash"]] * 3,
        ["bash", "create", "bash"],
        *[["bash"]] * 3,
        ["bash"] * 3,
        ["bash"],
        ["submit"],
    ]
    assert typed_in(trajectory)[-1] == ("chmod +x docs/new.sh && false", "", 1)
    facts = {"task_id": "toy-code", "family": "code", "origin": "human", "status": "graded", "reward": 1}
    assert (facts | {"steps_with_caveats": []}).items() <= trajectory["extra"].items()
    assert toys.MARKER not in str(trajectory)

    again = play(episode.task)
    replay({"steps": trajectory["steps"][:-1]}, again)
    assert toys.sh(again, FILES) == files
    assert replay({"steps": trajectory["steps"][-1:]}, again).reward == grade.reward == 1

    patched = play(episode.task)
    headless.apply_patch(patched, trajectory["extra"]["patch"].encode())
    assert toys.sh(patched, FILES).splitlines() == [
        line for line in files.splitlines() if "build/" not in line
    ]

    copy = imported(trajectory, tmp_path, "--no-grade")
    assert exported(copy)["steps"] == trajectory["steps"]

    client.force_login(annotator)
    assert "Ran <code>cd docs</code> (terminal 1, exit code 0)" in client.get(episode.get_absolute_url()).text


@pytest.mark.full
def test_a_replay_makes_each_call_to_a_system_once(play, helper_image, tmp_path, judge):
    task = folders.make_general_task(tmp_path, helper_image)
    judge.passes_when(lambda prompt: "100.50" in prompt.evidence)
    episode = play(task)
    with keyboard(episode) as keys:
        keys.run("mcp_call ledger list_entries account=cash")
        systems.mcp_call(episode, "ledger", "list_entries", {"account": "rent"})
        keys.run("mcp_call ledger post_entry account=fees amount:=5 dry_run:=false | cat")
    assert headless.hand_in(episode).status == "rejected"
    assert headless.hand_in(episode, "The balance is 100.50.").reward == 1

    trajectory = exported(episode)
    calls = calls_in(trajectory)[1:]
    names = ["mcp_call", "mcp_call", "bash", "submit", "create", "submit"]
    assert [call["function_name"] for call in calls] == names
    assert [call["arguments"]["arguments"] for call in calls[:2]] == [
        {"account": "cash"},
        {"account": "rent"},
    ]
    (inner,) = [step for step in trajectory["steps"] if "made_by_step" in step.get("extra", {})]
    assert (inner["extra"]["made_by_step"], inner["extra"]["mcp_call"]["tool"]) == (5, "post_entry")
    assert trajectory["extra"]["answer"] == "The balance is 100.50."
    assert folders.MARKER not in str(trajectory)
    assert replay(trajectory, play(task)).reward == 1
    assert exported(imported(trajectory, tmp_path, "--no-grade"))["steps"] == trajectory["steps"]


def test_a_piece_is_the_argument_of_its_submit(annotator, teammate, judge, tmp_path):
    judge.respond = lambda prompt: scores(8)
    episode = lifecycle.start(music_task(), annotator, Purpose.PRACTICE)
    answers.write(episode, "X:1\n")
    assert exported(episode)["steps"][-1]["observation"]["results"] == [{"content": "X:1\n"}]
    grade = headless.hand_in(episode, TUNE)

    trajectory = exported(episode)
    assert [call["arguments"] for call in calls_in(trajectory)] == [{"abc": TUNE}]
    assert len(trajectory["steps"][-1]["extra"]["edits"]) == 2
    assert (
        replay(trajectory, lifecycle.start(episode.task, teammate, Purpose.PRACTICE)).reward == grade.reward
    )
    again = exported(imported(trajectory, tmp_path))
    assert again["steps"] == trajectory["steps"]
    assert again["extra"]["imported_as"]["reward"] == trajectory["extra"]["reward"] == grade.reward > 0
