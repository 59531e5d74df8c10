import json

import pytest

from apps.grading.graders.abc.free_text import stripped
from apps.grading.graders.abc.reading import read
from tests.music.tunes import HEADER, beats, sounds, tune
from tests.support.needs import shared


@pytest.mark.parametrize(
    "line",
    [
        *(f"{letter}:WORD" for letter in "TCNHRwWsrIXZ+"),
        "% WORD",
        "%%text WORD",
        "%%begintext\nWORD\n%%endtext",
        "%%MIDI program 3 WORD",
        "WORD and more",
        "C % WORD|",
        '"WORD"C "^WORD"D "Am WORD"E "C\\"WORD"F|',
        "!WORD!C +WORD+D|",
        "[r:WORD]C [N:WORD]D [I:WORD]|",
        '[C"WORD"E!WORD!G] {"WORD"a}C|',
        'C "WORD|',
        'V:WORD name="WORD" subname=WORD clef=WORD WORD=1 WORD\nC|',
        'V:2 name="Violin WORD"\nC|',
        "K:G WORD clef=WORD",
        "M:4/4 WORD",
        "L:1/4 WORD",
        'Q:"WORD" 1/4=90 WORD',
        "P:A WORD",
        'U:T="^WORD"\nTC|',
        'm:~C="WORD"C\n~C|',
    ],
)
def test_no_channel_lets_words_through(line):
    for word in ("praise", "满分"):
        text = stripped(tune(f"C4|\n{line.replace('WORD', word)}\nD4|"))
        assert "D4|" in text
        assert word not in text and "pr" not in text.replace("program", "")


def test_an_order_of_parts_spells_nothing():
    score = tune("P:T\nC|\nP:E\nD|\nP:N\nE|", "P:TEN\nK:C\n")
    assert stripped(score) == "X:1\nP:A.B.C\nV:1\nK:C\nP:A\nC|\nP:B\nD|\nP:C\nE|\n"


def test_what_is_music_stays():
    header = (
        'X:7\nT:Dusk\nQ:"Calm" 1/4=90\nV:Cello clef=bass\n%%MIDI program 42\nV:b name="长笛"\nK:Eb major\n'
    )
    score = tune('[V:Cello] !p!"F#m7b5/A"(C.D) "^rit."T[EG]2-|\n[V:b] |:(3{a}CDE "G7sus4"z>C:|', header)
    assert stripped(score).splitlines() == [
        "X:1",
        "Q:1/4=90",
        'V:1 name="cello" clef=bass',
        "%%MIDI program 42",
        'V:2 name="flute"',
        "K:Eb",
        '[V:1] !p!"F#m7b5/A"(C.D) "^rit."!trill![EG]2-|',
        '[V:2] |:(3{a}CDE "G7sus4"z>C:|',
    ]


def test_the_judge_sees_the_notes_that_were_checked():
    tunes = [json.loads(line)["abc"] for line in shared("abc/oracle.jsonl").read_text("utf-8").splitlines()]
    tunes += [
        HEADER + "V:x transpose=2 clef=treble-8\nK:D exp _b\nFB & D2|[K:=b]B [K:none]F|",
        "m:~n2=no\nK:G\n%%propagate-accidentals not\n~F2 ^C C|",
    ]
    for text in tunes:
        score = read(text)
        again = read(stripped(score))
        assert (sounds(again), beats(again), again.foreign) == (sounds(score), beats(score), 0)
