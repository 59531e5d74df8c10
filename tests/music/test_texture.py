import re

import pytest

from apps.grading.graders.abc.content import instruments, opening, texture
from apps.grading.graders.abc.content.texture import figures, rhythms
from apps.grading.graders.abc.content.texture.phrases import PHRASES
from apps.grading.graders.abc.content.texture.piece import Piece
from apps.grading.graders.abc.content.texture.wording import wording_of
from apps.grading.graders.abc.reading import read
from apps.tasks.music.constraints import Constraints
from tests.music.arrangements import (
    ALBERTI,
    BLOCKS,
    BY_NAME,
    PIECES,
    ROOTS,
    TUNE,
    WIDE,
    arranged,
    constraints_for,
    plain,
    scored,
    times,
)
from tests.support.needs import ROOT

# A tune over held notes is just what these ask for, so theirs is put in the bass.
TUNE_ON_TOP = {"string ensemble piece", "brass quintet"}


def measures_of(name):
    return [measure for phrase in wording_of(BY_NAME[name].texture).measured for measure in PHRASES[phrase]]


def other_pieces(name):
    """Between them they lack every trait."""
    style = BY_NAME[name]
    bar = int(style.meter[0]) * 8 // int(style.meter[2])
    yield plain(name)
    yield plain(name, on_top=False)
    yield plain(name, "C2 D2 E2 F2 G2 A2 B2 A2 G2 F2 E2 D2")
    for figure in ("[C,F,A,]", "C,"):
        yield arranged(name, [f"{figure}{bar}"] * style.voices)
    yield arranged(name, ["cg" * (bar // 2) + "z" * (bar % 2)] * style.voices)
    yield scored(*(f"{n}\n{'|'.join([f'[ce]{bar}'] * 16)}" for n in range(style.voices)), meter=style.meter)


@pytest.mark.parametrize("name", PIECES)
def test_a_piece_in_the_style_passes_and_a_plain_one_fails(name):
    asked, score = constraints_for(name), arranged(name, PIECES[name])
    assert all(bar.length == bar.full for voice in score.voices for bar in voice.bars)
    good = texture.check(score, asked)
    assert (good.score, list(good.findings)) == (1, []), good.detail
    bad = texture.check(plain(name, on_top=name not in TUNE_ON_TOP), asked)
    assert bad.score < 0.4, bad.detail
    assert bad.findings


@pytest.mark.parametrize("name", PIECES)
def test_each_measure_has_a_piece_that_fails_it(name):
    unfailed = measures_of(name)
    for score in other_pieces(name):
        piece = Piece(score, constraints_for(name))
        unfailed = [measure for measure in unfailed if measure(piece).score > 0.3]
        if not unfailed:
            break
    assert not unfailed


def test_every_phrase_is_in_a_tested_style():
    assert {phrase for name in PIECES for phrase in wording_of(BY_NAME[name].texture).measured} == set(
        PHRASES
    )


def test_the_docs_list_what_is_measured_in_each_style():
    page = (ROOT / "docs/reference/music-styles.md").read_text(encoding="utf-8")
    covered, uncovered = page.split("## Not covered\n")
    rows = dict(re.findall(r"^\| (.+?) \| (.*\*\*.*) \|$", covered, re.M))
    assert rows.keys() == PIECES.keys()
    for name, wording in rows.items():
        assert wording.replace("**", "") == BY_NAME[name].texture
        assert tuple(re.findall(r"\*\*(.+?)\*\*", wording)) == wording_of(BY_NAME[name].texture).measured
    left = {name for name, style in BY_NAME.items() if not wording_of(style.texture).measured}
    assert set(re.findall(r"^- (.+?):", uncovered, re.M)) == left == BY_NAME.keys() - PIECES.keys()
    assert f"{len(PIECES)} of the {len(BY_NAME)} styles" in page


@pytest.mark.parametrize(
    ("trait", "meter", "has", "lacks"),
    [
        (figures.alberti, "4/4", "CGEG CGEG", "CEGE CEGE"),
        (figures.arpeggio, "4/4", "C,G,CD EDCG,", "CDEF GFED"),
        (figures.arpeggio, "3/4", "C2 E2 G2", "C,2 [EG]2 [EG]2"),
        (figures.arpeggios(span=12), "4/4", "C,G,CE CG,C,G,", "CGEG CGEG"),
        (figures.block_chords, "3/4", "[CEG]4 [CEG]2", "C,2 [EG]2 [EG]2"),
        (figures.oom_pah(), "4/4", "[C,,C,]2 [EG]2 G,,2 [EG]2", "[CEG]2 [CEG]2 [CEG]2 [CEG]2"),
        (figures.oom_pah(), "3/4", "C,2 [EG]2 [EG]2", "C,2 E2 G2"),
        (figures.oom_pah(12), "4/4", "C,2 [EG]2 G,,2 [EG]2", "C2 [EG]2 C2 [EG]2"),
        (figures.power_chords, "4/4", "[C,G,C]8", "[C,E,G,]8"),
        (figures.root_and_fifth, "4/4", "C4 G,4", "C2 E2 G2 E2"),
        (figures.scale_run, "4/4", "GFED C4", "CDED CDED"),
        (figures.augmented_second, "4/4", "A2 ^G2 F2 E2", "A2 c2 B2 A2"),
        (figures.tremolo, "2/4", "e/e/e/e/ e2", "eeee"),
        (rhythms.moving_in(8), "4/4", "C/z/C/z/ C/z/C/z/ C4", "C2 C2 C2 CC"),
        (rhythms.walking, "4/4", "C2 D2 E2 F>G", "C2 G2 C2 G2"),
        (rhythms.syncopated, "4/4", "C D2 E2 F G2", "C3 D E3 F"),
        (rhythms.syncopated, "2/4", "C/DE/ FG", "C>D E/F/G"),
        (rhythms.long_short, "4/4", "C>D E>F G4", "C<D E<F G4"),
        (rhythms.backbeat, "4/4", "C2 D2 C2 D2", "D2 D2 D2 D2"),
        (rhythms.dembow, "4/4", "C3 D3 D2", "CCCC CCCC"),
        (rhythms.three_two_two, "7/8", "C3 D2 E2", "C2 D2 E3"),
        (rhythms.tumbao, "4/4", "z3 G3 C2", "C3 G C2 G2"),
    ],
)
def test_a_figure_is_told_from_its_near_miss(trait, meter, has, lacks):
    score = scored(f"1\n{has}|{lacks}|", meter=meter)
    assert [trait(bar, score.whole) for bar in score.voices[0].bars] == [True, False]


def checked(wording, *voices, **asked):
    score = scored(*(f"{n}\n{voice}|c8|" for n, voice in enumerate(voices, 1)))
    return texture.check(score, Constraints(texture=wording, **asked))


def test_a_texture_kept_up_for_part_of_the_piece_earns_part_and_the_bars_are_named():
    result = checked("Alberti bass under a clear melody", times(TUNE, 3), f"{ALBERTI}|{BLOCKS}|{WIDE}")
    assert 0.3 < result.score < 0.5
    assert [(finding.voice, finding.bar) for finding in result.findings] == [("2", 5), ("2", 6), ("2", 7)]
    assert "33% of its bars (voice 2; full marks at 55%)" in result.detail
    assert "Left to the judge: “… under a clear melody”" in result.detail


def test_a_few_token_bars_are_not_the_whole_part():
    assert checked("Alberti bass", times(TUNE, 8), f"C,G,E,G, C,G,E,G,|{times('z8', 31)}").score == 0


def test_the_roles_follow_the_notes_and_not_the_order_of_the_voices():
    assert checked("stepwise melody with block-chord accompaniment", BLOCKS, TUNE).score == 1


def test_a_loop_that_meets_itself_on_the_tonic_is_no_pedal_note():
    assert checked("sustained pedal note", times(TUNE, 4), times(ROOTS, 4)).score == 0


def test_a_tune_on_repeat_is_no_rondo_and_doubling_is_no_imitation():
    assert checked("a refrain returning between episodes", times(TUNE, 12), times(ROOTS, 12)).score == 0
    assert checked("imitative answers", times(TUNE, 4), times(TUNE.upper(), 4)).score == 0


@pytest.mark.parametrize("wording", [None, "shimmering clouds", "a tune with no Alberti bass"])
def test_wording_that_cannot_be_measured_does_not_apply(wording):
    assert checked(wording, TUNE, ROOTS).score is None


def test_a_phrase_is_found_however_it_is_capitalised_and_hyphenated():
    assert wording_of("Block chord  accompaniment.") == (("block-chord accompaniment",), "")


def test_what_the_key_rules_out_is_left_to_the_judge():
    assert checked("harmonic minor", TUNE, key="C major").score is None
    assert checked("blue notes", TUNE, key="A minor").score is None


@pytest.mark.parametrize(
    "text",
    [
        "",
        "X:1\nK:C\nz8|z8|",
        "X:1\nM:4/4\nK:C\nC",
        "X:1\nK:C\nV:1\nCDEF GABc|[CEG]|z|c/64\nV:2\nz|C,99|",
        "X:1\nM:4/4\nK:C\nV:1 clef=perc\nCDCD CDCD|CDCD CDCD|C8\nV:2 name=Drums\nz8|C8|",
        "X:1\nM:1/64\nK:C\nV:1\nC|\nV:2\nZ9|C0|(7CDEFGAB & c|[Cc]-|[Cc]\nV:3\nV:4\nz|z|C|D|",
    ],
)
def test_no_check_raises_on_an_odd_score(text):
    score = read(text)
    for name in BY_NAME:
        for check in (instruments.check, opening.check, texture.check):
            result = check(score, constraints_for(name))
            assert result.score is None or 0 <= result.score <= 1
            assert result.detail
