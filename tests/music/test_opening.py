import pytest

from apps.grading.graders.abc.content.opening import check
from tests.music.arrangements import PIECES, arranged, constraints_for, scored

TUNE, CHORD, BASS, REST, UPBEAT = "e2 d2 c2 d2|", "[CEG]8|", "C,4 G,4|", "z8|", "z6 G2|"


def piano(right, left=BASS * 16):
    return check(scored(f"RH\n{right}", f"LH\n{left}"), constraints_for("piano solo"))


def band(style, **entries):
    voices = [f"{name}\n{REST * rests}{TUNE * (20 - rests)}" for name, rests in entries.items()]
    return check(scored(*voices), constraints_for(style))


@pytest.mark.parametrize(
    "opening",
    [REST * 3 + UPBEAT, REST * 4 + UPBEAT, CHORD * 3 + "[CEG]6 G2|", "CEGc GECE|" * 3 + "z6 GA|"],
    ids=["in its last bar", "in the next bar", "after chords", "after arpeggios"],
)
def test_the_melody_enters_on_an_upbeat_after_the_accompaniment(opening):
    result = piano(opening + TUNE * 12)
    assert (result.score, list(result.findings)) == (1, [])


def test_the_melody_may_grow_out_of_an_ostinato_or_a_strum():
    assert piano("CDED CDED|" * 3 + "CDED C2 G2|" + TUNE * 12).score == 1
    strum = "[CEG]" * 8 + "|"
    assert piano(strum * 3 + "[CEG]" * 6 + "[EGc]2|" + "[EGe]4 [FAd]4|" * 12).score == 1
    assert piano(strum * 16).score == 0


def test_a_pickup_bar_is_not_one_of_the_opening_bars():
    assert piano("z2|" + REST * 4 + UPBEAT + TUNE * 11, "G,2|" + BASS * 16).score == 1


def test_a_melody_on_the_downbeat_loses_a_quarter():
    result = piano(REST * 4 + TUNE * 12)
    assert result.score == 0.75
    assert [(finding.voice, finding.bar) for finding in result.findings] == [("RH", 5)]


def test_credit_falls_with_the_distance_from_the_bar_asked_for():
    scores = [piano(REST * rests + UPBEAT + TUNE * 8).score for rests in (4, 5, 6, 7)]
    assert scores[0] == 1 > scores[1] > scores[2] > scores[3] == 0


def test_a_melody_from_the_start_a_late_bass_and_silence_all_fail():
    assert piano(TUNE * 16).score == 0
    assert piano(TUNE * 16, REST * 3 + "z6 G,2|" + BASS * 12).score == 0
    assert piano(REST * 3 + UPBEAT + TUNE * 12, REST * 4 + BASS * 12).score == 0


def test_a_missing_part_or_opener_is_pointed_at():
    [silent] = piano(REST * 16).findings
    assert silent.voice == "RH"
    wrong_band = scored(f"Oboe\n{TUNE * 8}", f"Horn\n{REST * 4}{TUNE * 4}", f"Tuba\n{REST * 6}{BASS * 2}")
    [opener] = check(wrong_band, constraints_for("Irish reel")).findings
    assert (opener.voice, opener.bar) == ("Oboe", 1)


def test_a_held_chord_is_accompaniment():
    assert piano(REST * 3 + UPBEAT + TUNE * 12, "[C,G,]8-|" * 3 + "[C,G,]8|" + BASS * 12).score == 1


def test_the_named_instrument_opens_alone_and_the_others_follow_one_at_a_time():
    assert band("Irish reel", Banjo=8, Flute=4, Fiddle=0).score == 1
    assert band("Irish reel", Fiddle=0, Flute=0, Banjo=0).score == 0
    assert band("Irish reel", Fiddle=4, Flute=0, Banjo=8).score == 0


def test_parts_that_enter_together_lose_the_layering():
    result = band("Irish reel", Fiddle=0, Flute=4, Banjo=4)
    assert result.score == 0.6
    assert [(finding.voice, finding.bar) for finding in result.findings] == [("Flute", 5), ("Banjo", 5)]


def test_two_hands_or_a_section_are_one_part():
    assert band("Romantic violin piece", Violin=0, RH=4, LH=4).score == 1
    assert band("jazz piano trio piece", RH=0, LH=0, Bass=4, Drums=6).score == 1
    assert band("Viennese waltz", Violin=0, Viola=0, Cello=0, Harp=4).score == 1


def test_unnamed_voices_are_judged_by_when_they_enter():
    assert band("Irish reel", A=0, B=4, C=8).score == 1
    assert band("Irish reel", A=0, B=0, C=4).score == 0


@pytest.mark.parametrize("name", ["solo cello piece", "Haydn-style string quartet", "organ prelude", "canon"])
def test_one_voice_or_a_whole_ensemble_alone_does_not_apply(name):
    assert check(arranged(name, PIECES[name]), constraints_for(name)).score is None


def test_one_member_of_an_ensemble_can_open_alone_but_not_its_whole_family():
    score = scored(
        *(f"{name}\n{REST * 4 * n}{TUNE * 4}" for n, name in enumerate(["Vc", "Vla", "Vn2", "Vn1"]))
    )
    for opener, expected in (("cello", 1), ("viola", 0), ("strings", None)):
        asked = constraints_for("Haydn-style string quartet", opening_instrument=opener)
        assert check(score, asked).score == expected


def test_without_an_opening_in_the_brief_it_does_not_apply():
    assert check(scored(f"1\n{TUNE}"), constraints_for("piano solo", opening=None)).score is None


def test_no_texture_stands_in_the_way_of_its_opening():
    scores = {
        name: check(arranged(name, voices), constraints_for(name)).score for name, voices in PIECES.items()
    }
    assert {name: score for name, score in scores.items() if score is not None and score < 0.75} == {}
