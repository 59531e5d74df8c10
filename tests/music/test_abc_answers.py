import json

import pytest
from django.core.management import CommandError, call_command

from apps.grading.graders.abc.reading import ANSWER_LIMIT, read
from tests.music.tunes import HEADER, beats, sounds, tune

CLEAN = "X:1\nT:小夜曲\nM:4/4\nL:1/4\nK:G\nV:1\nG A B c|\nd2 F2|]\nV:2\nG,4|\nD,4|]\n"
DRAFT = "X:1\nK:C\nCCCC|\n"


@pytest.mark.parametrize(
    "answer",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", " \t\n  "),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace("B c|\nd2 F2|]\n", "B````c\n|d2 F2|]\n"),
        CLEAN.replace("c|\nd2 F2|]", "c|]\nd2 \\\nF2|]"),
        CLEAN.removeprefix("X:1\n"),
        CLEAN.replace("c|\n", "c|\\\nw: a bad face\n% Bb C#\n"),
        f"Here it is:\n```abc\n{CLEAN}```\nA bad egg | B C|",
        f"Here it is: ```abc\n{CLEAN.strip()}```",
        f"~~~\n{CLEAN}~~~",
        f"```abc\n{CLEAN}",
        f"```abc\n{DRAFT}```\nBetter:\n````\n{CLEAN}````\n```sh\nabc2midi a.abc\n```",
        f"```abc\n{DRAFT}\n```abc\n{CLEAN}```",
        f"A piece.\n{CLEAN}This piece begins on G.\nG A B c|\n",
        f"{CLEAN}\nA faded facade\n",
        f"{CLEAN}\n**Form**\n- A: G A B c\nV:1 has the melody\nK:D would be brighter",
        f"{CLEAN}\n| Bar | Chord |\n|---|---|\n| 1 | G |",
        f"{CLEAN}\n这首曲子是G大调，A段 B段。",
        f"{CLEAN}\nM: means the meter\n---\n",
        f"{CLEAN}\n```sh\nabc2midi a.abc\n```",
        f"{CLEAN}```",
    ],
)
def test_an_answer_as_people_write_it_reads_like_the_clean_tune(answer):
    score, clean = read(answer), read(CLEAN)
    assert (sounds(score), beats(score)) == (sounds(clean), beats(clean))
    assert (score.problems, score.foreign) == ([], 0)


@pytest.mark.parametrize(
    ("body", "column", "advice", "foreign"),
    [
        ("C F#2", 4, "Write ^F", 2),
        ("C B♭", 4, "Write _B", 1),
        ("C2｜D2", 3, "plain |", 1),
        ("C2, D", 3, "C,2", 1),
        ("C r D|", 3, "Write z", 1),
        ('C "Am D|E', 3, "not closed", 4),
        ("C [EG|", 3, "not closed", 1),
        ("C D0", 3, "C2", 1),
        ("C c''''''", 3, "fewer octave signs", 1),
        ("C|>D", 3, "A>B", 1),
        ("C Eb2|", 3, "write _E", 0),
        ("C D-E", 3, "For a slur", 0),
        ("C !D.C.!D", 3, "not played out", 0),
        ("CDEF GABc", 1, "no bar lines", 0),
        ("C [K:Eb:maj]", 3, "Write K:Eb.", 0),
        ("C [K:F♯ minor]", 3, "Write K:F#m.", 0),
        ("C [K:E flat major]", 3, "Write K:Eb.", 0),
        ("C [K:EM]", 3, "For major, write K:E.", 0),
        ("C [K:H]", 3, "K:G", 0),
        ("C [Q:181]", 3, "Q:1/4=181", 0),
        ("C [M:four]", 3, "M:4/4", 0),
        ("C [L:1/0]", 3, "L:1/8", 0),
        ("k:G\nC", 1, "Write K:", 0),
        ("m:3/4\nC", 1, "write M:", 0),
        ("M：3/4\nC", 1, "plain colon", 5),
        ("V:1 CDEF|\nC", 1, "[V:1]", 0),
        ("Slow section\nC", 1, "begin it with %", 11),
    ],
)
def test_a_problem_has_its_place_and_says_what_to_write(body, column, advice, foreign):
    score = tune(body)
    problem = score.problems[0]
    assert advice in problem.message
    assert (score.place(problem.at), score.foreign, problem.fatal) == ((5, column), foreign, False)


@pytest.mark.parametrize(
    ("written", "name"),
    [("Eb major", "Eb major"), ("E Maj", "E major"), ("F#Minor", "F# minor"), ("Bbmix", "Bb mixolydian")],
)
def test_a_key_may_be_spelled_out(written, name):
    score = read(f"K:{written}\nC")
    assert (score.voices[0].keys[0].name, score.problems) == (name, [])


def test_a_voice_id_ends_at_its_first_space():
    score = tune("V:Trumpet 1\nC4|\nV:Trumpet 2\nE4|")
    assert [(voice.id, len(voice.bars)) for voice in score.voices] == [("Trumpet", 2)]
    assert 'V:Trumpet2 name="Trumpet 2"' in score.problems[0].message


def test_foreign_characters_are_all_counted_though_few_are_listed():
    score = tune('"^padding"F#|' * 500)
    assert (score.foreign, score.characters, len(score.problems)) == (500, 1500, 10)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("", "no K: field"),
        ("X:1\nM:4/4\nCDEF|", "no K: field"),
        (HEADER, "no notes"),
        (HEADER + "Z999999999", "limit of 999,999"),
        (HEADER + "Z99999", "limit of 20,000 bars"),
        (HEADER + "C" + "9" * 5000, "limit of 999,999"),
        (HEADER + "C999", "limit of 64 whole notes"),
        (HEADER + "C256" * 200, "limit of 10,000 whole notes"),
        (HEADER + "|:C|1-99999D:|", "limit of 100 passes"),
        (HEADER + "|:" + "C|" * 300 + "1-100D:|", "limit of 20,000 bars"),
        (HEADER + "|:" + "C/8" * 3000 + "|1-100D:|", "limit of 200,000 notes"),
        ("P:((((A99)99)99)99)99\nK:C\nP:A\nC", "limit of 1,000 parts"),
        (HEADER + "C/997 C/991 C/983", "parts"),
        (HEADER + "(3" * 100 + "C", "nested"),
        (HEADER + "(999C", "limit of 64 notes"),
        (HEADER + "C&" * 20, "limit of 8 overlays"),
        (HEADER + "".join(f"[V:{n}]C" for n in range(99)), "limit of 64 voices"),
        (HEADER + "C" * ANSWER_LIMIT, "limit of 300,000 characters"),
    ],
    ids=lambda value: value[-24:],
)
def test_what_cannot_be_graded_is_refused_with_its_cause(answer, cause):
    score = read(answer)
    assert score.problems[0].fatal
    assert cause in score.problems[0].message
    assert score.voices == []


def test_abc_notes_prints_notes_and_warns_of_slips(tmp_path, capsys):
    (path := tmp_path / "tune.abc").write_text("\ufeffX:1\r\nK:G\r\n(3F#GA", "utf-8")
    call_command("abc_notes", str(path))
    out, err = capsys.readouterr()
    notes = [["0", "1/12", 66], ["1/12", "1/12", 67], ["1/6", "1/12", 69]]
    assert json.loads(out) == {"voices": [{"id": "1", "notes": notes}]}
    assert "tune.abc:3:4: F# is not ABC. Write ^F." in err


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"X:1\nCDE", ":1:1: There is no K:"), (b"\xff\xfeX\0", "UTF-8"), (None, "cannot be read")],
)
def test_abc_notes_fails_with_the_cause(tmp_path, content, cause):
    if content:
        (tmp_path / "tune.abc").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        call_command("abc_notes", str(tmp_path / "tune.abc"))
