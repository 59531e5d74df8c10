"""Recordings that a real shell cannot be made to give on demand."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.episodes.terminals import commands, marks
from apps.episodes.terminals.plain import plain_text
from apps.episodes.terminals.recording import INPUT, OUTPUT, Frame

KEY = "0a1b2c"


def begin(number, line, previous=""):
    return marks.written(KEY, "C", str(number), previous, "/app", "", f"   {number}  {line}")


def end(number, status):
    return marks.written(KEY, "D", str(status), str(number)) + marks.written(KEY, "A", str(number)) + b"$ "


def split(*pieces):
    """Text is typed, and bytes are output."""
    frames = [
        Frame(at, INPUT, piece.encode()) if isinstance(piece, str) else Frame(at, OUTPUT, piece)
        for at, piece in enumerate(pieces)
    ]
    found = commands.split(frames, KEY)
    return [(each.line, each.screen + each.output, each.exit_code, *each.caveats) for each in found]


TWO = begin(1, "ls") + "文件\r\n".encode() + end(1, 0) + begin(2, "a%3Bb") + b"\x1b[1mx\x1b[m" + end(2, 7)


@given(st.sets(st.integers(0, len(TWO))))
def test_it_does_not_matter_where_the_output_was_split(cuts):
    edges = sorted({0, len(TWO), *cuts})
    assert split(*(TWO[a:b] for a, b in pairwise(edges))) == [
        ("ls", "文件\n", 0),
        ("a;b", "x", 7),
    ]


def test_a_later_commands_end_is_not_taken_for_an_earlier_ones():
    first, lost = split(begin(1, "yes"), b"y\r\n", end(2, 5))
    assert (first, lost) == (("yes", "y\n", None, "no_end"), (None, "", None, "unmarked"))


def test_a_mark_that_other_output_fell_into_is_not_believed():
    torn = begin(1, "rm -r build").replace(b"build", b"bu...ild")
    assert split("rm\r", torn, b"done", end(1, 0)) == [(None, "done", None, "unmarked")]


def test_a_shell_without_marks_is_one_stretch_and_an_idle_one_is_none():
    assert split(b"% ", "ls\r", b"ls\r\nfile\r\n% ") == [(None, "% ls\nfile\n% ", None, "unmarked")]
    assert split(b"% ", "l", b"l") == []
    assert split(marks.written(KEY, "U", "0"), "x\r", b"x", marks.written(KEY, "A", "0"))[0][-1] == "unmarked"


def test_a_flood_keeps_its_end():
    ((_, output, status),) = split(begin(1, "seq"), b"line\r\n" * 100_000, b"last", end(1, 0))
    assert output.startswith("[The start") and output.endswith("line\nlast") and status == 0
    assert len(output) < commands.KEPT_CHARACTERS + 100


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (b"a\tb  \r\n\r\n", "a\tb  \n\n"),
        (b"[#  ] 33%\r[###]\x1b[K\r\n", "[###]\n"),
        (b"a 1%\r\nb 1%\r\n\x1b[2A\x1b[2Ka 99%\r\n\x1b[2Kb 99%\r\n", "a 99%\nb 99%\n"),
        (b"|\b/\b-\bok", "ok"),
        (b"\x1b]0;title\x07\x1b]8;;x\x1b\\link\x1b(B\x00\xff", "link\ufffd"),
        (b"kept\r\n\x1b[H\x1b[2Jold\r\n\x1b[Hnew", "kept\nnew\n"),
        (b"a\x1b[99999999999Bb\x1b[99999999999Ac", "a c\n b"),
    ],
)
def test_output_is_what_was_left_on_the_screen(output, text):
    assert plain_text(output) == (text, False)
