import pytest

from tests.music.pieces import MELODY, analysed, bass, melody, piece, repeated, result

RUN, ANSWER = "CDEF GABc", "cBAG FEDC"


@pytest.mark.parametrize(("distinct", "score"), [(1, 0), (2, 0), (3, 1 / 6), (5, 0.5), (7, 5 / 6), (8, 1)])
def test_the_ramp_of_distinct_bars(distinct, score):
    assert result("distinct-bars", piece(repeated(MELODY[:distinct], 32))).score == score


def test_eight_different_bars_are_enough():
    assert result("distinct-bars", piece(MELODY)).score == 1


@pytest.mark.parametrize(
    "bars",
    [
        [RUN] * 16,
        [RUN, ANSWER] * 8,
        ["G", *[RUN, ANSWER] * 7, "c8"],
        ["Z", "G8", *[RUN, "z8", ANSWER, "z4 z4", "x8", "Z"] * 2, "c8", "z8"],
        [
            RUN,
            "=CDE^E GA_c^B",
            "!f!.CD(EF) {a}GABc",
            '"C"[CC]DEF GABc',
            "C/-C/DEF GABc",
            "[L:1/4]C/D/E/F/ G/A/B/c/",
        ],
        ["[CEG]4 [DFA]4", "[GEC]4 [AFD]4", "[C4E4G4] [D4F4A4]", "[ECG]2-[ECG]2 [FDA]4", RUN] * 3,
    ],
)
def test_one_or_two_bars_on_repeat_score_nothing(bars):
    text = piece(bars, bars)
    assert analysed(text).substance == 0
    assert result("distinct-pitches", text).score == 1
    [finding] = result("distinct-bars", text).findings
    assert finding.voice == "1"


@pytest.mark.parametrize(("pitches", "score"), [(3, 0), (4, 0.2), (7, 0.8), (8, 1)])
def test_the_ramp_of_distinct_pitches(pitches, score):
    bars = [f"{note}8" for note in "CDEFGABc"[:pitches]]
    assert result("distinct-pitches", piece(bars, ["C,8", "G,8"])).score == score


@pytest.mark.parametrize(("inside", "score"), [(26, 0), (27, 0), (28, 1 / 9), (35, 8 / 9), (36, 1)])
def test_the_ramp_of_notes_in_the_key(inside, score):
    found = result("in-key", piece(["C8"] * inside + ["^F8"] * (60 - inside)))
    assert found.score == score
    assert [finding.bar for finding in found.findings[:1]] == ([] if score == 1 else [inside + 1])


def test_a_minor_key_has_its_raised_sixth_and_seventh():
    text = piece(["^F4 ^G4"] * 4, key="Am")
    assert result("in-key", text, key="A minor").score == 1
    assert result("in-key", text, key="C major").score == 0


def test_without_a_key_the_other_ramps_decide():
    assert result("in-key", piece(key="F#"), key=None).score is None
    assert analysed(piece(key="F#"), key=None).substance == 1
    assert analysed(piece(key="F#")).substance == 0


@pytest.mark.parametrize("drums", ["clef=perc", 'name="Drums"'])
def test_drums_have_no_key_and_are_no_pitched_voice(drums):
    noise = ["^F,,^F,,^G,,^A,, ^C,^D,^F,,^F,,"] * 16
    assert analysed(piece(melody(), noise, properties=["", drums])).substance == 1
    assert analysed(piece(melody(), noise)).substance == 0
    assert analysed(piece(["C8"] * 16, melody(), properties=["", drums])).substance == 0
    assert analysed(piece(melody(), bass(), properties=[drums, drums])).substance == 0
