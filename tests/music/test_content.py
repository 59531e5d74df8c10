import pytest

from tests.music.pieces import MELODY, analysed, bass, changed, marked, melody, piece, repeated, result


@pytest.mark.parametrize(
    ("check", "field"),
    [
        ("key", "key"),
        ("tempo", "bpm"),
        ("meter", "meter"),
        ("dynamics", "dynamics"),
        ("ornaments", "no_ornaments"),
    ],
)
def test_a_check_applies_only_if_its_constraint_is_known(check, field):
    assert result(check, piece()).score == 1
    assert result(check, piece(), **{field: None}).score is None


def test_content_is_the_weighted_mean_of_the_checks_that_apply():
    assert analysed(piece(tempo=None)).content == pytest.approx(0.5 / 0.6)
    unknown = dict.fromkeys(["key", "bpm", "meter", "dynamics", "no_ornaments"])
    assert analysed(piece(), **unknown).content is None


def closing(top, bottom, key="C"):
    return piece(changed(melody(), {16: top}), changed(bass(), {16: bottom}), key=key)


@pytest.mark.parametrize(
    ("top", "bottom", "score"),
    [
        ("e8", "C,8", 1),
        ("[EGBd]8", "C,8", 1),
        ("e8", "C,2 G,2 C2 G,2", 1),
        ("z4 e4", "C,2 z6", 1),
        ("B4 c4", "G,,4 C,4", 1),
        ("z8", "C,4 z4", 1),
        ("c8", "E,8", 0.75),
        ("[FA]8", "C,8", 0.75),
        ("_e8", "C,8", 0.75),
        ("c4 B4", "C,4 G,4", 0.5),
        ("c8", "A,,8", 0.5),
    ],
)
def test_the_close(top, bottom, score):
    found = result("key", closing(top, bottom))
    assert found.score == score
    assert [finding.bar for finding in found.findings] == ([] if score == 1 else [16])


def test_the_close_survives_a_tie_a_last_rest_a_wrong_bar_and_drums():
    tune = [*changed(melody(), {3: "c12", 16: "e8-"}), "e8", "z8"]
    text = piece(tune, [*bass(), "z8", "z8"], ["^F,,8"] * 18, properties=["", "", "clef=perc"])
    assert result("key", text).score == 1


@pytest.mark.parametrize("written", ["Am", "C"])
def test_the_close_tells_relative_keys_apart(written):
    assert result("key", closing("c8", "A,,8", written), key="A minor").score == 1
    assert result("key", closing("^c8", "A,,8", written), key="A minor").score == 1
    assert result("key", closing("c8", "C,8", written), key="A minor").score == 0.5


def test_an_enharmonic_signature_is_the_same():
    assert result("key", piece(key="C#"), key="Db major").score == 1


def test_a_wrong_signature_is_pointed_out():
    text = piece(key="G")
    found = result("key", text)
    assert found.score == 0.5
    assert "Write K:C." in found.findings[0].message
    assert result("key", text, key="Eb major").score == 0


def test_a_transposing_voice_is_judged_as_it_sounds():
    properties = ["transpose=-2"]
    assert result("key", piece(["D4 F4", "d8"], key="D", properties=properties)).score == 1
    found = result("key", piece(["D4 F4", "d8"], properties=properties))
    assert found.score == 0.5
    assert "write it in D major" in found.findings[0].message


def test_a_piece_may_modulate_but_not_leave_the_key_for_good():
    assert result("key", piece(marked(melody(), {5: "[K:G]", 13: "[K:C]"}))).score == 1
    assert result("key", piece(marked(melody(), {2: "[K:G]", 16: "[K:C]"}))).score == 0.5


def test_a_signature_that_accidentals_cancel_does_not_count():
    text = piece(["=E=A=BC DFG=E"] * 4 + ["C8"], key="Eb")
    assert result("key", text, key="Eb major").score == 0


@pytest.mark.parametrize(
    ("meter", "tempo", "score"),
    [
        *[("4/4", q, 1) for q in ("1/4=120", "120", "1/8=240", "1/2=60", '"Allegro" 1/4=120', "1/4=122")],
        *[("4/4", q, 0) for q in (None, '"Allegro"', "1/4=123", "60", "1/8=120", "1/2=120", "3/8=120")],
        *[(m, f"{beat}=120", 1) for m in ("6/8", "7/8") for beat in ("3/8", "1/4", "1/8")],
        ("6/8", "3/8=100", 0),
        ("7/8", "1/2=120", 0),
        ("2/2", "1/2=120", 1),
    ],
)
def test_the_forms_of_a_tempo(meter, tempo, score):
    found = result("tempo", piece(tempo=tempo, meter=meter), meter=meter)
    assert found.score == score
    assert bool(found.findings) is (score == 0)


@pytest.mark.parametrize(("bar", "score"), [(15, 1), (9, 1), (7, 0.5), (2, 0)])
def test_the_tempo_holds_for_half_of_the_piece(bar, score):
    found = result("tempo", piece(marked(melody(), {bar: "[Q:1/4=60]"}), bass()))
    assert found.score == score
    assert [finding.bar for finding in found.findings] == ([] if score == 1 else [bar])


@pytest.mark.parametrize(
    ("meter", "score"), [("C", 1), ("C|", 0), ("8/8", 0), ("3/4", 0), ("none", 0), (None, 0)]
)
def test_the_forms_of_a_meter(meter, score):
    found = result("meter", piece(meter=meter))
    assert found.score == score
    assert all("M:4/4" in finding.message for finding in found.findings)
    assert bool(found.findings) is (score == 0)


def test_an_additive_meter_is_its_sum():
    assert result("meter", piece(["c3 d2 e2"] * 4, meter="(3+2+2)/8"), meter="7/8").score == 1


def test_the_meter_is_judged_on_the_bars():
    assert result("meter", piece(["c6"] * 16)).score == 0
    assert result("meter", piece(["G", *["c8"] * 14, "c7"])).score == 1
    found = result("meter", piece([*["c8"] * 14, "[M:3/4] c6", *["c6"] * 5]))
    assert found.score == 0.5
    assert [finding.bar for finding in found.findings] == [15]


def with_dynamics(top, bottom=None):
    return piece(marked(repeated(MELODY, 16), top), marked(bass(), bottom or {}))


@pytest.mark.parametrize("form", ["!{}!", "+{}+", '"{}"', '"^{}"', '"_{} dolce"'])
def test_the_forms_of_a_dynamic(form):
    marks = {1: form.format("p"), 8: form.format("mf"), 14: form.format("p")}
    assert result("dynamics", with_dynamics(marks)).score == 1


@pytest.mark.parametrize(
    ("marks", "met"),
    [
        ({1: "!p!", 4: "!mp!", 8: "!mf!", 13: "!p!", 16: "!pp!"}, 3),
        ({1: "!p!", 3: "!mf!", 14: "!p!"}, 3),
        ({1: "!pp!", 8: "!mf!", 14: "!p!"}, 2),
        ({5: "!p!", 8: "!mf!", 14: "!p!"}, 2),
        ({1: "!p!", 8: "!mp!", 14: "!p!"}, 2),
        ({1: "!p!", 8: "!mf!", 9: "!ff!", 14: "!p!"}, 2),
        ({1: "!p!", 2: "!mf!", 3: "!p!"}, 2),
        ({1: "!p!", 8: "!mf!"}, 2),
        ({1: "!p!", 8: "!mf!", 12: "!p!", 15: "!mf!"}, 2),
        ({1: "!p!", 8: "!p!", 14: "!p!"}, 1),
        ({1: "!p!!mf!!p!"}, 1),
        ({1: "!mf!"}, 0),
        ({1: "% p\n", 8: "% !mf!\n", 14: "% p\n"}, 0),
        ({1: '"F"', 8: '"C/f"', 14: '"^tempo"'}, 0),
    ],
)
def test_the_three_parts_of_a_dynamics_plan(marks, met):
    found = result("dynamics", with_dynamics(marks))
    assert found.score == met / 3
    assert bool(found.findings) is (met < 3)
    assert all(finding.voice and finding.bar for finding in found.findings)


def test_voices_share_a_dynamics_plan_but_none_stays_at_the_peak():
    assert result("dynamics", with_dynamics({8: "!mf!", 14: "!p!"}, {1: "!p!"})).score == 1
    assert result("dynamics", with_dynamics({1: "!p!", 8: "!mf!", 14: "!p!"}, {1: "!pp!"})).score == 1
    found = result("dynamics", with_dynamics({1: "!p!", 8: "!mf!", 14: "!p!"}, {9: "!mf!"}))
    assert [(finding.voice, finding.bar) for finding in found.findings] == [("2", 9)]


def test_a_dynamic_after_the_last_note_is_not_heard():
    text = piece([*marked(MELODY, {1: "!p!", 4: "!mf!"}), "!p!z8"])
    assert result("dynamics", text).score == 2 / 3


@pytest.mark.parametrize(
    "sign",
    [
        *"TMP~",
        "!trill!",
        "+trill+",
        "!mordent!",
        "!turn!",
        "!roll!",
        "!slide!",
        "!trem2!",
        "!///!",
        "{g}",
        "{/g}",
        '"^tr"',
    ],
)
def test_an_ornament_fails(sign):
    found = result("ornaments", piece(melody(), marked(bass(), {6: sign})))
    assert found.score == 0
    assert [(finding.voice, finding.bar) for finding in found.findings] == [("2", 6)]


@pytest.mark.parametrize(
    "sign",
    [*".HLuv", "!fermata!", "!accent!", "!>!", "!tenuto!", "!crescendo(!", '"^no trill"', "% !trill!\n"],
)
def test_articulation_is_no_ornament(sign):
    assert result("ornaments", piece(marked(melody(), {6: sign}))).score == 1


def test_a_repeated_ornament_is_one_finding():
    assert len(result("ornaments", piece("|: Tc8 | d8 :|")).findings) == 1
