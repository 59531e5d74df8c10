import pytest

from apps.grading.graders.abc.findings import FINDINGS_LIMIT
from tests.music.pieces import MELODY, analysed, bass, changed, melody, piece, repeated, result


def failed(text, **changes):
    checks = analysed(text, **changes).checks
    return [check.id for check in checks if check.group == "gate" and check.result.score == 0]


def test_a_piece_that_meets_the_brief_passes():
    analysis = analysed(piece())
    assert (analysis.gate, analysis.substance, analysis.content) == (True, 1, 1)


@pytest.mark.parametrize("text", ["", "I cannot compose.", "X:1\nM:4/4\nK:C\n", "X:1\nM:4/4\nCDEF|GABc|\n"])
def test_an_answer_without_a_key_or_notes_fails_whatever_is_known(text):
    assert not analysed(text, voices=None, bars=None).gate
    assert result("parses", text).findings


@pytest.mark.parametrize(("strays", "passes"), [(1, True), (3, True), (4, False)])
def test_a_few_stray_characters_are_allowed(strays, passes):
    text = piece(changed(melody(), dict.fromkeys(range(2, 2 + strays), "F#E G6")), bass())
    assert analysed(text).gate is passes
    finding = result("parses", text).findings[0]
    assert (finding.voice, finding.bar) == ("1", 2)
    assert "^F" in finding.message


def test_a_long_piece_is_allowed_more_strays_but_not_sharp_signs_throughout():
    def with_sharps(bars):
        tune = changed(melody(96), dict.fromkeys(bars, "F#E G6"))
        return piece(tune, *[melody(96)] * 5)

    assert result("parses", with_sharps(range(2, 8))).score == 1
    assert result("parses", with_sharps(range(2, 96, 4))).score == 0


@pytest.mark.parametrize("count", [1, 3])
def test_the_number_of_voices_is_exact(count):
    text = piece(*[melody()] * count)
    assert failed(text) == ["voices"]
    assert result("voices", text).findings[0].at is not None
    assert analysed(text, voices=None).gate


def test_a_voice_without_bars_is_no_voice():
    text = piece() + "V:3\n"
    assert analysed(text).gate
    assert failed(text, voices=3) == ["voices"]
    [finding] = result("voices", text, voices=3).findings
    assert (finding.voice, finding.bar) == ("3", None)


@pytest.mark.parametrize(
    ("bars", "about", "least", "most"),
    [
        (64, False, 63, 65),
        (64, None, 63, 65),
        (64, True, 61, 67),
        (72, True, 69, 75),
        (80, True, 76, 84),
        (88, True, 84, 92),
        (96, True, 92, 100),
        (16, True, 15, 17),
    ],
)
def test_the_bounds_of_the_bar_count(bars, about, least, most):
    scores = [
        result("bars", piece(melody(count)), bars=bars, bars_approximate=about).score
        for count in (least - 1, least, most, most + 1)
    ]
    assert scores == [0, 1, 1, 0]


def test_repeats_count_as_played():
    text = piece("|: " + " | ".join(MELODY) + " :|")
    assert analysed(text, voices=1).gate
    assert failed(text, voices=1, bars=8) == ["bars"]
    assert "The 8 written bars would fit" in result("bars", text, bars=8).findings[0].message


def test_voices_within_the_bar_count_must_still_be_equal():
    text = piece(melody(), bass(15), bass())
    assert failed(text, voices=3) == ["equal-voices"]
    [finding] = result("equal-voices", text).findings
    assert (finding.voice, finding.bar) == ("2", 15)


def test_voices_in_different_meters_are_not_equal():
    assert failed(piece(melody(), ["[M:3/4] C,6", *["G,6"] * 15])) == ["equal-voices"]


@pytest.mark.parametrize(
    ("bars", "wrong", "passes"),
    [(22, 2, True), (22, 3, False), (21, 2, False), (12, 1, True), (11, 1, False)],
)
def test_nine_tenths_of_the_inner_bars_of_each_voice_fill_the_meter(bars, wrong, passes):
    tune = changed(melody(bars), {1: "G", bars: "c12", **dict.fromkeys(range(2, 2 + wrong), "c7")})
    assert failed(piece(tune, bass(bars)), bars=bars) == ([] if passes else ["bar-lengths"])


def test_a_wrong_bar_is_pointed_out_even_if_the_gate_passes():
    text = piece(melody(), changed(bass(), {5: "D,4 E,3"}))
    [finding] = result("bar-lengths", text).findings
    assert finding.message == "Bar 5 of voice 2 lasts 7/8, not 4/4. Add 1/8."
    assert (finding.voice, finding.bar) == ("2", 5)
    assert text[finding.at :].lstrip("| ").startswith("D,4 E,3")


def test_a_header_and_bars_of_one_note_fail():
    text = piece("C|" * 64, "C|" * 64)
    assert failed(text, bars=64) == ["bar-lengths"]
    assert len(result("bar-lengths", text).findings) == FINDINGS_LIMIT + 1


def test_bars_fill_their_own_meter_and_the_briefs_is_content():
    assert analysed(piece(), meter="3/4").gate
    assert result("meter", piece(), meter="3/4").score == 0


@pytest.mark.parametrize("meter", [None, "none"])
def test_without_a_meter_bars_fill_the_briefs(meter):
    assert analysed(piece(meter=meter)).gate
    assert failed(piece(meter=meter), meter="3/4") == ["bar-lengths"]
    assert failed(piece(meter=meter), meter=None) == ["bar-lengths"]


def test_a_meter_for_each_bar_passes_the_gate_but_is_not_the_briefs_meter():
    text = piece(repeated(["[M:4/4] c8", "[M:7/8] d7", "[M:5/4] e10"], 16))
    assert failed(text, voices=1) == []
    assert result("meter", text).score == 0


def test_a_section_may_be_in_another_meter():
    section = {5: "[M:3/4] c6", 6: "d6", 7: "e6", 8: "f6", 9: "[M:4/4] g8"}
    assert analysed(piece(changed(melody(), section), changed(bass(), section))).gate
