import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.episodes import documents, lifecycle, tools, workspace
from apps.episodes.errors import WrongState
from apps.jobs.errors import Failure
from apps.sandboxes import files
from apps.sandboxes.files import FileError
from tests.support.toys import sh


def content(episode, path):
    return workspace.download(episode, path)


def test_bash_merges_its_streams_and_stops_at_its_time_limit(play):
    episode = play()
    assert tools.bash(episode, "echo a; echo 错 >&2; exit 124") == tools.Ran("a\n错\n", 124)
    slow = tools.bash(episode, "echo begun; sleep 500", timeout=1)
    assert slow.exit_code is None and slow.output.startswith("begun\n") and "after 1 s" in slow.output
    assert tools.bash(episode, "pgrep -x sleep").exit_code == 1
    flood = tools.bash(episode, "seq 1000000")
    assert flood.output.startswith("[The first") and flood.output.endswith("\n1000000\n")


def test_viewing_changes_nothing_and_takes_a_range(play):
    episode = play()
    before = sh(episode, "stat -c '%Y %Z %a' windows.txt; ls -A . /tmp")
    assert tools.view(episode, "windows.txt").text == "first\nsecond\n"
    assert tools.view(episode, "/testbed/tests/test_calc.py", (3, 4)).text == "ONE = 1\nTWO = 2\n"
    assert tools.view(episode, "calc.py", (2, -1)).text == "    return a - b\n"
    with pytest.raises(Failure, match="has 2 lines"):
        tools.view(episode, "calc.py", (3, 3))
    assert sh(episode, "stat -c '%Y %Z %a' windows.txt; ls -A . /tmp") == before


def test_what_cannot_be_viewed_says_why(play):
    episode = play()
    sh(episode, "printf '\\xff' > latin; mkfifo pipe; head -c 3000000 /dev/zero > big")
    expected = {"latin": "not_text", "pipe": "not_a_file", "tests": "not_a_file", "big": "too_large"}
    for path, code in {**expected, "/dev/zero": "not_a_file", "absent": "missing", "a\0": "refused"}.items():
        with pytest.raises(FileError) as caught:
            tools.view(episode, path)
        assert caught.value.code == code


def test_edits_keep_line_ends_marks_modes_and_links(play):
    episode = play()
    sh(episode, r"printf '\xef\xbb\xbfa\r\nb\nc' > mixed; ln -s run.sh link")
    tools.str_replace(episode, "windows.txt", "first\nsecond", "one\ntwo")
    tools.insert(episode, "windows.txt", 1, "between")
    tools.insert(episode, "mixed", 0, "top")
    tools.insert(episode, "mixed", 4, "d")
    tools.create(episode, "link", "#!/bin/sh\necho new\n")
    assert content(episode, "windows.txt") == b"one\r\nbetween\r\ntwo\r\n"
    assert content(episode, "mixed") == b"\xef\xbb\xbftop\na\r\nb\nc\nd\n"
    assert sh(episode, "./run.sh; readlink link") == "new\nrun.sh\n"


def test_a_replacement_must_match_exactly_once(play):
    episode = play()
    tools.create(episode, "f", "aaa")
    for old, complaint in {"aa": "more than once", "b": "not in", "": "not in"}.items():
        with pytest.raises(Failure, match=complaint):
            tools.str_replace(episode, "f", old, "x")
    assert content(episode, "f") == b"aaa"


def test_a_save_notices_a_change_made_from_the_terminal(play):
    episode = play()
    opened = tools.view(episode, "calc.py")
    sh(episode, "echo theirs > calc.py")
    for expected in (opened.digest, files.ABSENT):
        with pytest.raises(FileError, match="Nothing was written"):
            tools.create(episode, "calc.py", "mine", expected=expected)
    assert content(episode, "calc.py") == b"theirs\n"


def test_names_stay_text(play):
    episode = play()
    for name in ["$(touch pwned); `id`", "-rf", "新 文件夹/'说明\".md", "back\\slash\nnewline"]:
        digest = tools.create(episode, name, name)
        assert tools.view(episode, name).digest == digest
    assert sh(episode, "find / -xdev -name pwned") == ""


def test_every_call_is_logged_in_order_and_none_runs_while_paused(play):
    episode = play()
    tools.str_replace(episode, "calc.py", "a - b", "a + b")
    with pytest.raises(FileError):
        tools.view(episode, "absent")
    lifecycle.pause(episode)
    with pytest.raises(WrongState):
        tools.bash(episode, "true")
    log = list(episode.events.all())
    assert [event.sequence for event in log] == [1, 2, 3, 4, 5, 6]
    assert [(event.actor, event.kind) for event in log[1:4]] == [
        ("console", "ready"),
        ("solver", "began"),
        ("solver", "tool"),
    ]
    assert "+    return a + b" in log[3].data["diff"] and log[4].data["error"]


def test_only_paths_inside_the_working_folder_can_be_reverted(play):
    episode = play()
    for paths in ([], [""], ["tests/.."], ["calc.py", "../etc"]):
        with pytest.raises(FileError, match="inside the working folder"):
            workspace.revert(episode, paths)


@given(st.text("ab\r\n\ufeff\x0c中\u2028"))
def test_opening_and_saving_any_text_gives_the_same_bytes(text):
    document = documents.decode(text.encode(), "f")
    assert documents.encode(document.text, document.crlf) == text.encode()
