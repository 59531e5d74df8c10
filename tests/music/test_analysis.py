"""What holds for every answer, and the report that the pages get."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from apps.grading.graders.abc.report import as_json
from tests.music.pieces import analysed, bass, changed, melody, piece

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)

ARRANGED = {
    "instruments": ("flute", "cello"),
    "opening": "accompaniment",
    "opening_bars": 4,
    "texture": "stepwise melody with block-chord accompaniment",
}
TOKENS = [
    *"CEGcz Z|&-<>(){}[]^_=,'/23#~T\n\"!%",
    *(
        "c8|",
        "|:",
        ":|",
        "[1",
        "[2",
        "(3",
        "Z4",
        "c0",
        "!p!",
        "!mf!",
        "{g}",
        "\nV:2\n",
        "\nV:3 transpose=3\n",
    ),
    *(
        "[M:none]",
        "[M:7/8]",
        "[M:0/4]",
        "[K:none]",
        "[K:perc]",
        "[K:F#m]",
        "[Q:0]",
        "[Q:1/4=120]",
        "[L:1/64]",
    ),
]
soup = st.lists(st.sampled_from(TOKENS), max_size=40).map("".join)
headers = st.sampled_from(["X:1\nK:C\n", "X:1\n", "X:1\nM:4/4\nQ:120\nK:C\n", piece()])
answers = st.text() | st.tuples(headers, soup).map("".join)

# A note is semitones above the tonic and a length in eighths. The last rhythm is too short.
RHYTHMS = [(8,), (4, 4), (2, 2, 4), (3, 1, 2, 2), (1, 1, 2, 4), (2, 2, 2, 2), (4, 3)]
bars = st.tuples(st.sampled_from(RHYTHMS), st.lists(st.integers(0, 12), min_size=4, max_size=4))
signs = st.sampled_from(["", "", "", "!p!", "!mf!", "T"])
tunes = st.lists(st.tuples(signs, bars), min_size=7, max_size=9)
SPELLINGS = ["=C", "^C", "=D", "^D", "=E", "=F", "^F", "=G", "^G", "=A", "^A", "=B"]
TONICS = ["C", "Db", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"]


def written(tune, up=0, times=1):
    def note(pitch, length):
        octave, step = divmod(pitch + up, 12)
        return SPELLINGS[step] + "'" * octave + str(length * times)

    return [sign + " ".join(map(note, pitches, rhythm)) for sign, (rhythm, pitches) in tune]


def scores(text, **changes):
    return {check.id: check.result.score for check in analysed(text, voices=1, **changes).checks}


@settings(seeded, max_examples=400)
@given(answers)
def test_any_text_gives_a_report_whose_findings_can_be_followed(text):
    analysis = analysed(text, **ARRANGED)
    report = json.loads(json.dumps(as_json(analysis), allow_nan=False))
    bars = {voice["id"]: len(voice["bars"]) for voice in report["grid"]}
    bars[None] = max(bars.values(), default=0)
    for check in report["checks"]:
        if check["score"] not in (None, 1):
            assert 0 <= check["score"] < 1
            assert check["findings"] or check["id"] == "texture", check
        for finding in check["findings"]:
            assert finding["bar"] is None or 1 <= finding["bar"] <= bars[finding["voice"]]
            assert finding["line"] is None or 1 <= finding["line"] <= text.count("\n") + 1


@seeded
@given(tunes, st.integers(1, 11))
def test_transposing_the_piece_with_the_brief_changes_no_score(tune, up):
    moved = scores(piece(written(tune, up), key=TONICS[up]), key=f"{TONICS[up]} major")
    assert moved == scores(piece(written(tune)))


@seeded
@given(tunes, st.sampled_from([2, 4]), st.sampled_from(["120", "1/4=120"]))
def test_another_unit_length_changes_no_score(tune, times, tempo):
    finer = piece(written(tune, times=times), unit=f"1/{8 * times}", tempo=tempo)
    assert scores(finer) == scores(piece(written(tune), tempo=tempo))


@seeded
@given(tunes)
def test_writing_a_repeat_out_changes_no_score(tune):
    *body, first, second = written(tune)
    marked = f"|: {' | '.join(body)} |1 {first} :|2 {second} |]"
    assert scores(piece(marked)) == scores(piece([*body, first, *body, second]))


@seeded
@given(tunes)
def test_the_way_that_an_answer_is_saved_and_wrapped_changes_no_score(tune):
    clean = piece(written(tune * 2))
    spaced = clean.replace("\nV:", "\n\nV:").replace(" | ", " |\n\n", 2).replace("Study", "小练习曲")
    wrapped = f"Here is a piece in F#:\n\n```abc\n{spaced}```\n\nIt has a trill, and ends !ff!.\n"
    for text in (
        clean.replace("\n", "\r\n"),
        "\ufeff" + clean,
        spaced,
        "\ufeff" + wrapped.replace("\n", "\r\n"),
    ):
        assert scores(text) == scores(clean)


def test_the_grid_shows_which_bars_are_short_or_long():
    text = piece(changed(melody(), {1: "G2", 2: "c7", 3: "c10", 4: "(3cde c5 (3:2:1c"}), bass())
    cells = as_json(analysed(text))["grid"][0]["bars"]
    assert [(cell["fit"], cell["length"], cell["full"]) for cell in cells[:5]] == [
        ("edge", "1/4", "4/4"),
        ("short", "7/8", "4/4"),
        ("long", "5/4", "4/4"),
        ("short", "23/24", "4/4"),
        ("full", "4/4", "4/4"),
    ]
    cell = cells[2]
    line = text.split("\n")[cell["line"] - 1]
    assert line[cell["column"] - 1 : cell["end_column"] - 1].strip("| ") == "c10"


def test_the_report_lists_every_check_in_its_group():
    report = as_json(analysed(piece()))
    assert (report["gate"], report["substance"], report["content"], report["problems"]) == (True, 1, 1, [])
    weights = {check["id"]: check["weight"] for check in report["checks"] if check["group"] == "content"}
    assert (len(report["checks"]), weights["key"], round(sum(weights.values()), 9)) == (16, 0.2, 1)
