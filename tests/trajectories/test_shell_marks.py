"""A real shell's commands, found by its marks."""

import pytest

from apps.episodes import headless, lifecycle
from apps.episodes.terminals import tabs
from apps.sandboxes.shell import source
from tests.support.toys import sh
from tests.trajectories.documents import exported, typed_in
from tests.trajectories.keyboard import keyboard

PROFILE = r"""
HISTCONTROL=ignoreboth HISTIGNORE='pwd' HISTSIZE=0 HISTTIMEFORMAT='%F '
export PROMPT_COMMAND='echo "[status $?]";'
alias printf=false history=false
set -u +o history
"""
UP, LEFT, BACK = "\x1b[A", "\x1b[D", "\x7f"
FAKE = r"echo -e 'a\e]133;D;9;1;6;0123456789ab\ab\e]133;D;9\a'"
HERE = "cat <<'END'\n# 作;%41\n\nEND"
# The keys, and the line, output and exit code that they make.
SESSION = [
    ("echo one; false\r", "echo one; false", "one\n", 1),
    ('echo "$? $_"\r', 'echo "$? $_"', "1 false\n", 0),
    (f"{UP}{UP}\r", "echo one; false", "one\n", 1),
    (f"echo twx{BACK}{LEFT}o\r", "echo tow", "tow\n", 0),
    ("cat gener\t\r", "cat generated.txt ", "untracked\n", 0),
    (" pwd\r", " pwd", "/testbed\n", 0),
    ("pwd\r", "pwd", "/testbed\n", 0),
    ("pwd\r", "pwd", "/testbed\n", 0),
    ("echo !!\r", "echo pwd", "pwd\n", 0),
    ("\r", None, None, None),
    ("never run\x03", None, None, None),
    (HERE.replace("\n", "\r") + "\r", HERE, "# 作;%41\n\n", 0),
    (r"echo -e '10%\r\e[32m100%\e[0m'" + "\r", r"echo -e '10%\r\e[32m100%\e[0m'", "100%\n", 0),
    (FAKE + "\r", FAKE, "ab\n", 0),
]


def caveats_in(trajectory):
    steps = [trajectory["steps"][number - 1]["extra"] for number in trajectory["extra"]["steps_with_caveats"]]
    return [(extra.get("typed"), *extra["caveats"]) for extra in steps]


def with_profile(episode):
    sh(episode, f"cat >~/.bash_profile <<'END'\n[[ $- == *i* ]] || return 0\n{PROFILE}\nEND")
    return keyboard(episode, tabs.add(episode))


@pytest.mark.parametrize("version", ["the image's own", "402"])
def test_commands_are_exact_however_they_were_typed(play, monkeypatch, version):
    """The second run takes the way of a bash that has no PS0."""
    if version.isdigit():
        older = source("marks").replace("$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))", version)
        assert older != source("marks")
        monkeypatch.setattr(tabs, "source", lambda name: older)
    episode = play()
    with with_profile(episode) as keys:
        for pressed, *_ in SESSION:
            keys.press(pressed)
        keys.press("(exit 3)\r")
        # Such a bash has no bracketed paste either, and takes a paste as lines typed one by one.
        paste = (
            ["false\r", "echo pasted\r"] if version.isdigit() else ["\x1b[200~false\necho pasted\x1b[201~\r"]
        )
        for pressed in paste:
            keys.press(pressed)
    trajectory = exported(episode)
    others = [("(exit 3)", "", 3), ("false", "", 1), ("echo pasted", "pasted\n", 0)]
    assert typed_in(trajectory) == [tuple(made) for _, *made in SESSION if made[0]] + others
    assert caveats_in(trajectory) == ([("(exit 3)", "no_start")] if version.isdigit() else [])


def test_what_the_marks_do_not_tell_is_said_and_not_guessed(play):
    episode = play()
    before = sh(episode, "find / -xdev ! -type d | sort | sha256sum")
    screen = r"echo -e '\e[?1049hdrawn'; read -r; echo -e '\e[?1049lleft'"
    with keyboard(episode) as keys:
        assert sh(episode, "find / -xdev ! -type d | sort | sha256sum") == before
        keys.press("sh -c 'echo $((1 + 1))nd; exec sleep 600'\r", b"2nd")
        keys.press("\x03")
        keys.press(screen + "\r", b"drawn\r\n")
        keys.press("q\r")
        keys.run("set +o history", "echo secretly", "set -o history", "exit 4")
        keys.press("echo $((2 + 2))th; read -r\r", b"4th")
    with keyboard(episode, ready=False) as keys:
        keys.press("\r")
        keys.press("echo $((2 + 3))th; sleep 600\r", b"5th")
    lifecycle.restart(episode)
    headless.wait(episode)
    with keyboard(episode) as keys:
        keys.run("true")
    trajectory = exported(episode)
    assert [made[1:] for made in typed_in(trajectory)] == [
        ("2nd\n^C\n", 130),
        ("left\n", 0),
        ("", 0),
        ("logout\n", 4),
        ("4th\n\n", 0),
        ("5th\n", None),
        ("", 0),
    ]
    assert [caveats for _, *caveats in caveats_in(trajectory)] == [
        ["interrupted"],
        ["full_screen", "keys"],
        ["no_line"],
        ["no_line"],
        ["cut", "keys"],
        ["no_end"],
    ]
