import json

import pytest

from apps.grading.graders.abc.reading import read
from apps.grading.graders.abc.reading.listing import notes_as_json
from tests.music.tunes import HEADER, beats, letters, pitches, sounds, tune
from tests.support.needs import shared


def test_every_tune_of_the_oracle_gives_exactly_its_notes():
    rows = [json.loads(line) for line in shared("abc/oracle.jsonl").read_text("utf-8").splitlines()]
    assert len(rows) == 80
    for row in rows:
        score = read(row["abc"])
        assert notes_as_json(score)["voices"] == row["voices"], row["id"]
        assert score.foreign == 0, row["id"]


@pytest.mark.parametrize(
    ("body", "quarters"),
    [
        ("C2 C/ C// C3/2 C3/ C/8", "2 1/2 1/4 3/2 3/2 1/8"),
        ("C>D C<D C>>D C<<<D", "3/2 1/2 1/2 3/2 7/4 1/4 1/8 15/8"),
        ("[CE]>{g}!p!D z>C", "3/2 3/2 1/2 1/2"),
        ("(3CDE F (2CD", "2/3 2/3 2/3 1 3/2 3/2"),
        ("(3:2:2C2D E (3::2C2D", "4/3 2/3 1 4/3 2/3"),
        ("(3C>Dz F", "1 1/3 1"),
        ("(5CCCCC [M:6/8](5CCCCC", "2/5 " * 5 + "3/5 " * 5),
        ("(3:2:4C(3DEF G", "2/3 4/9 4/9 4/9 1"),
        ("C/11 C/13 C/1024", "1/11 1/13 1/1024"),
        ("[C2E2]3 [CE]/", "6 6 1/2 1/2"),
        ("C-C-|C D|-D", "3 2"),
        ("[CE]-[CE] [C-E][CE]", "2 2 2 1 1"),
        ("(CC) C-zC", "1 1 1 1"),
        ("C [L:1/8] C\nL:1/2\nC\\\nC % D", "1 1/2 2 2"),
    ],
)
def test_lengths_are_exact(body, quarters):
    assert [str(4 * length) for _, length, _ in sounds(tune(body))[0]] == quarters.split()


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("C, C c c' c,'", [48, 60, 72, 84, 72]),
        ("^F F f =F|F ^^F __B", [66, 66, 78, 65, 65, 67, 69]),
        ("%%propagate-accidentals octave\n^F F f", [66, 66, 77]),
        ("I:propagate-accidentals not\n^F F", [66, 65]),
        ("^F4-|F F", [66, 65]),
        ("^F4-|=F", [66, 65]),
        ("|:^F4-|1F4:|2F4|]", [66, 66]),
        ("{^F}G F|F", [67, 66, 65]),
        ("[GEC] [^^DE]", [60, 64, 67, 64, 64]),
        ("[K:Ador]F C [K:F#m]G [K:Cb]F [K:G#]F [K:none]F", [66, 60, 68, 64, 67, 65]),
        ("[K:D Phr ^f]F E [K:D exp _b]F B [K:Hp]F G", [66, 63, 65, 70, 66, 67]),
        ("[K:D][K:clef=bass]F [K:=f]F C", [66, 65, 61]),
        ("V:1 transpose=-2\nC ^C [K:D]F", [58, 59, 64]),
        ("V:1 clef=treble-8\nC [K:octave=2]C [K:clef=bass octave=0]C", [48, 72, 60]),
    ],
)
def test_pitches_follow_keys_accidentals_and_transposition(body, expected):
    assert pitches(body) == expected


@pytest.mark.parametrize(
    ("body", "played"),
    [
        ("C|:D:|E", "CDDE"),
        ("C||D:|E:|", "CDCDEE"),
        ("|:C::D:|:E:||:F:|]", "CCDDEEFF"),
        ("|::C::|", "CCC"),
        ("|:C|1D:|2E||F:|", "CDCEFF"),
        ("|:C|[1D:|\n|[2E|]", "CDCE"),
        ("|:C|1,3D:|2E:|4F|]", "CDCECDCF"),
        ("|:C|1-2D:|3E|:F:|", "CDCDCEFF"),
        ("|:C|1D:|E", "CDCE"),
        ("|:C|1D||E:|2F", "CDECF"),
        ("SC!fine!|D!D.S.!|OE", "CDE"),
    ],
)
def test_repeats_are_played_out(body, played):
    assert letters(body) == played


@pytest.mark.parametrize(
    ("order", "played"),
    [("BA", "GDDC"), ("(A.B)2A", "GCDDCDDC"), ("A3", "GCCC"), ("AZ", "GCDD"), ("Piano", "GCDD")],
)
def test_parts_are_played_in_the_order_of_the_header(order, played):
    assert letters("G|\nP:A\nC|\nP:B\n|:D:|", f"P:{order}\nK:C\n") == played


def test_a_part_takes_every_voice_and_its_own_ending():
    score = tune("P:A\nV:1\nC|[1D||[2E||\nV:2\nF|[1G||[2A||\nP:B\nV:1\nB|\nV:2\nc|", "P:ABA\nK:C\n")
    assert [[note[2] for note in voice.notes] for voice in score.voices] == [
        [60, 62, 71, 60, 64],
        [65, 67, 72, 65, 69],
    ]


@pytest.mark.parametrize(
    ("body", "lengths", "written"),
    [
        ("|C4|\n|D4| |E4:| |:F4:|", [4] * 8, 4),
        ("Z4|C4|X|", [4] * 6, 6),
        ("C|:D4|E3:|F|G4||", [1, 4, 3, 4, 4, 4], 4),
        ("|:C|D4|E3:|", [1, 4, 4, 4, 3], 3),
        ("C2||D2|E2|F2|", [4, 2, 2], 3),
        ("C4 & E2G2 & c4|D4", [4, 4], 2),
        ("C2\nD2|[M:3/4]Z2|", [4, 3, 3], 3),
    ],
)
def test_bars_are_counted_as_a_musician_counts_them(body, lengths, written):
    score = tune(body)
    assert (beats(score), score.voices[0].written_bars) == ([lengths], written)


@pytest.mark.parametrize(
    ("overlaid", "chords"),
    [
        ("C2D2 & E2F2|G4|", "[CE]2[DF]2|G4|"),
        ("C4|D4|&& E4|F4|G4|", "[CE]4|[DF]4|G4|"),
        ("Z & C4|D4", "C4|D4"),
    ],
)
def test_an_overlay_sounds_with_its_bars(overlaid, chords):
    assert sounds(tune(overlaid)) == sounds(tune(chords))


def test_macros_and_symbols_are_filled_in():
    header = "L:1/4\nU:W=!trill!\nU:T=!nil!\nm:~G2=GA\nm:~n3=nom\nK:C\n"
    assert letters('~G2 ~B3 "~G2"~D WE TF', header) == "GABCADEF"
    assert [mark.name for mark in tune("~D WE TF", header).voices[0].marks] == ["roll", "trill"]


def test_voices_have_names_programs_and_percussion():
    header = 'V:a name="Violin I"\n%%MIDI program 40\nV:b Cello bass\nV:c clef=perc\nV:d\nV:e\nK:C\n'
    score = tune("%%MIDI program 2 42\n[V:a]C[V:b]C[V:c]C\nV:d\n%%MIDI channel 10\nC\nV:e\nK:perc\nC", header)
    assert [(v.id, v.name, v.clef, v.program, v.percussion) for v in score.voices] == [
        ("a", "Violin I", "", 40, False),
        ("b", "Cello", "bass", 42, False),
        ("c", "", "perc", None, True),
        ("d", "", "", None, True),
        ("e", "", "perc", None, True),
    ]


def test_fields_in_the_body_change_only_their_voice():
    score = tune("V:1\nK:G\nL:1/8\nF\nV:2\nF")
    assert [[note[1:] for note in notes] for notes in sounds(score)] == [[(0.125, 66)], [(0.25, 65)]]


def test_keys_meters_tempos_and_marks_are_as_played():
    score = tune('|:!p!C4|[K:Gm][M:2/4][Q:"Slow" 3/8=40]"^dolce"TD2:|', HEADER.replace("K:", "Q:120\nK:"))
    voice, quarter = score.voices[0], score.whole // 4
    assert [(key.name, key.onset / quarter) for key in voice.keys] == [
        ("C major", 0),
        ("G minor", 4),
        ("C major", 6),
        ("G minor", 10),
    ]
    assert [meter.beats for meter in voice.meters] == [4, 2, 4, 2]
    assert [(tempo.bpm, tempo.beat) for tempo in score.tempos[:2]] == [(120, None), (40, 1.5 * quarter)]
    assert [mark.name for mark in voice.marks] == ["p", "dolce", "trill"] * 2


def test_notes_and_bars_know_where_they_are_written():
    score = tune("C ^D [EG]2 | A4 |]")
    voice = score.voices[0]
    assert [score.answer[bar.at : bar.end] for bar in voice.bars] == ["C ^D [EG]2 |", "A4 |]"]
    assert [score.place(note[3]) for note in voice.notes] == [(5, 1), (5, 3), (5, 7), (5, 8), (5, 14)]
