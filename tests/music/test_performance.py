"""What is played and downloaded: the graded notes, with times, loudness and instruments."""

from fractions import Fraction
from io import BytesIO

import mido
import pytest

from apps.grading.graders.abc import performance
from apps.grading.graders.abc.reading import read

HEADER = "X:1\nM:4/4\nL:1/4\nQ:1/4=60\nK:C\n"
TRIO = """X:1
M:6/8
L:1/8
Q:3/8=40
V:1 name="长笛 Flute"
V:2 name="Cello" clef=bass
%%MIDI program 32
V:3 name="Drums"
K:Gm
[V:1] |: G3- G (3ABc | [GB]3 [GB]3 :|
[V:2] |: G,,6 | z3 D,3 :|
[V:3] |: C,,3 D,,3 | C,,6 :|
"""


def notes_of(text, voice=0):
    return performance.as_json(read(text))["voices"][voice]["notes"]


def midi_of(text):
    return mido.MidiFile(file=BytesIO(performance.as_midi(read(text))), charset="utf-8")


def test_times_follow_every_change_of_tempo():
    notes = notes_of(HEADER + "C D [Q:1/2=60] E2 | [Q:1/4=30] F4 |]")
    assert [note[:3] for note in notes] == [[0, 1, 60], [1, 1, 62], [2, 1, 64], [3, 8, 65]]


def test_without_a_tempo_a_quarter_lasts_half_a_second_and_a_last_rest_counts():
    assert performance.as_json(read("X:1\nM:4/4\nL:1/4\nK:C\nC D z2|]"))["seconds"] == 2


def test_places_count_code_points_of_the_whole_answer():
    answer = f"好 🎵\r\n```abc\r\n{HEADER}\n% 🎵\nC D E F|]\n```"
    assert [answer[note[4]] for note in notes_of(answer)] == list("CDEF")


@pytest.mark.parametrize(
    ("music", "velocities"),
    [
        ("C !p!D E !f!F", [80, 50, 50, 96]),
        ("!p!!<(!C D !<)!!ff!E F", [50, 80, 110, 110]),
        ("!f!!diminuendo(!C D !diminuendo)!E F", [96, 88, 80, 80]),
        ("!p!C !accent!D E F", [50, 66, 50, 50]),
    ],
)
def test_dynamics_set_how_hard_notes_are_played(music, velocities):
    assert [note[3] for note in notes_of(HEADER + music + "|]")] == velocities


def test_a_voice_without_dynamics_follows_one_that_has_them():
    notes = notes_of(HEADER + "V:1\n!pp!C2 !ff!D2|]\nV:2\nE2 F2|]", voice=1)
    assert [note[3] for note in notes] == [36, 110]


def test_the_midi_file_holds_exactly_the_graded_notes():
    score, file = read(TRIO), midi_of(TRIO)
    for voice, track in zip(score.voices, file.tracks[1:], strict=True):
        now, began, heard = Fraction(0), {}, []
        for message in track:
            now += Fraction(message.time * score.whole, 4 * file.ticks_per_beat)
            if message.type == "note_on":
                began[message.note] = now
            elif message.type == "note_off":
                heard.append((start := began.pop(message.note), now - start, message.note))
        assert sorted(heard) == sorted(note[:3] for note in voice.notes)
    assert file.length == pytest.approx(performance.as_json(score)["seconds"]) == 12


def test_the_midi_file_has_names_instruments_drums_and_signatures():
    conductor, *voices = midi_of(TRIO).tracks
    assert [track.name for track in voices] == ["长笛 Flute", "Cello", "Drums"]
    assert [[each.program for each in track if each.type == "program_change"] for track in voices] == [
        [73],
        [32],
        [],
    ]
    assert [{each.channel for each in track if not each.is_meta} for track in voices] == [{0}, {1}, {9}]
    meter, key = conductor[1:3]
    assert (meter.numerator, meter.denominator, key.key) == (6, 8, "Gm")


@pytest.mark.parametrize(
    "music",
    [
        "[Q:1/4=0] C [Q:1/4=999999] D [Q:1/64=1] E|",
        "[M:300/7] c'''''''' C,,,,,,,, C/512|",
        "[K:G#] C|[K:none] D|[M:none] E|",
        "%%MIDI program 999\nC|",
        "".join(f"V:{number}\nC|\n" for number in range(40)),
    ],
)
def test_what_midi_cannot_say_still_gives_a_file(music):
    assert midi_of(HEADER + "C4|\n" + music).length > 0


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ("No tune here.", "K:"),
        (HEADER + "C|Z4000|", "at most 3,000 are shown"),
        (HEADER + "[CEGc]" * 5001, "20,004 notes"),
        (HEADER + "C" + " " * 60_000 + "D", "at most 60,000 are shown"),
    ],
    ids=["no tune", "bars", "notes", "characters"],
)
def test_what_is_unreadable_or_huge_is_neither_shown_nor_downloaded(client, annotator, answer, reason):
    shown = performance.as_json(read(answer))
    assert reason in shown["refusal"] and shown["voices"] == []
    client.force_login(annotator)
    response = client.post("/music/midi/", {"answer": answer})
    assert (response.status_code, response.json()["error"]) == (400, shown["refusal"])
