import random
from itertools import permutations

import pytest

from apps.grading.graders.abc.content.instruments import check, instrument_of, is_drums
from apps.grading.graders.abc.content.matching import best_matching
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instruments import named_in, parts_for
from tests.music.arrangements import BY_NAME, constraints_for, scored

HIGH, MIDDLE, LOW = "cdef gabc'|c8|", "CDEF GABc|C8|", "C,,D,,E,,F,, G,,A,,B,,C,|C,8|"


def checked(instruments, *voices):
    return check(scored(*voices), Constraints(instruments=instruments, voices=len(voices)))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("sax section, brass, piano, bass and drums", ["sax section", "brass", "piano", "bass", "drums"]),
        ("analog bass synth, gated pad and drum machine", ["synth bass", "pad", "drum machine"]),
        ("Two Violins and a steel-string guitar", ["violin", "steel-string guitar"]),
        ("编制为一把琵琶", ["pipa"]),
        ("小提琴、长笛与大提琴", ["violin", "flute", "cello"]),
        ("弦乐四重奏和电钢琴", ["string quartet", "electric piano"]),
        ("a sharp, clean lead under long pedal", []),
    ],
)
def test_instruments_are_found_in_prose(text, names):
    assert named_in(text) == names


@pytest.mark.parametrize("name", BY_NAME)
def test_each_style_resolves_to_parts_that_pass(name):
    style, asked = BY_NAME[name], constraints_for(name)
    assert len(asked.instruments) == 1 + style.scored_for.count(",") + style.scored_for.count(" and ")
    parts = parts_for(asked)
    assert len(parts) == style.voices
    notes = [next(n for n, pitch in (("c", 72), ("C,", 48)) if p.low <= pitch <= p.high) for p in parts]
    pairs = list(enumerate(zip(parts, notes, strict=True)))
    by_name = [f'{i} name="{part.name}"\n{note}8|' for i, (part, note) in pairs]
    by_program = [
        f"{i} clef={part.clef}\n%%MIDI program {part.program}\n{note}8|"
        for i, (part, note) in reversed(pairs)
    ]
    for voices in (by_name, by_program):
        result = check(scored(*voices), asked)
        assert (result.score, list(result.findings)) == (1, [])


@pytest.mark.parametrize(
    ("instruments", "voices", "names"),
    [
        (("violin", "piano"), 3, ["Violin", "Piano RH", "Piano LH"]),
        (("strings", "harp"), 4, ["Violin", "Viola", "Cello", "Harp"]),
        (("string quartet",), None, ["Violin 1", "Violin 2", "Viola", "Cello"]),
        (("theremin", "drums"), 2, ["Theremin", "Drums"]),
        (None, 2, ["Piano RH", "Piano LH"]),
    ],
)
def test_spare_voices_go_where_they_are_of_use(instruments, voices, names):
    assert [part.name for part in parts_for(Constraints(instruments=instruments, voices=voices))] == names


@pytest.mark.parametrize(
    ("field", "name"),
    [
        ('1 name="Vln. II"', "violin"),
        ("Vc", "cello"),
        ("PianoLH", "piano"),
        ("RH", "piano"),
        ('1 name="Pno"', "piano"),
        ('1 name="中提琴"', "viola"),
        ('1 name="Bass (Organ)"', "organ"),
        ('1 name="Lead Guitar"', "guitar"),
        ('1 name="Bass"\n%%MIDI program 19', "organ"),
        ("1\n%%MIDI program 43", "double bass"),
        ("1 clef=bass\n% Cello", None),
    ],
)
def test_a_voice_names_its_instrument(field, name):
    found = instrument_of(scored(f"{field}\nC8|").voices[0])
    assert (found and found.name) == name


def test_drums_are_known_by_name_or_clef_and_have_no_range():
    voices = ["Drums\nC,,,,8|", "2 clef=perc\nc''''8|", '3 name="Bass Drum"\nC8|', "Bass\nC,8|"]
    assert [is_drums(voice) for voice in scored(*voices).voices] == [True, True, True, False]
    assert checked(("drums", "bass"), *voices).score == 1


def test_the_order_of_voices_does_not_matter():
    assert checked(("flute", "cello"), f"Cello\n{LOW}", f"Flute\n{HIGH}").score == 1


def test_every_instrument_needs_a_voice_of_its_own():
    result = checked(("flute", "cello"), f"Fl1\n{HIGH}", f'2 name="Flute, cello"\n{MIDDLE}')
    assert result.score == 0.5
    assert 'name="Cello"' in result.findings[0].message
    assert checked(("string quartet",), *(f"Vln{n}\n{HIGH}" for n in range(4))).score == 0.5


def test_comments_name_nothing():
    assert checked(("flute", "cello"), f"1\n% Flute\n{HIGH}", f"2\n% Cello\n{LOW}").score == 0


def test_a_piano_is_named_once_and_unnamed_voices_are_half_a_piano():
    assert checked(("violin", "piano"), f"Vn\n{HIGH}", f"Piano\n{MIDDLE}", f"3\n{LOW}").score == 1
    assert checked(("piano",), f"1\n{HIGH}", f"2\n{LOW}").score == 0.5


def test_a_staff_called_bass_is_a_register_unless_a_bass_is_asked_for():
    assert checked(("piano",), f"Piano\n{HIGH}", f"Bass\n{LOW}").score == 1
    assert checked(("piano",), f"Melody\n{HIGH}", f"Bass\n{LOW}").score == 0.5
    assert checked(("piano",), f"RH\n{HIGH}", f'LH name="Bass"\n{LOW}').score == 1
    assert checked(("piano", "bass"), f"Piano\n{HIGH}", f"Bass\n{LOW}").score == 1
    for bass in ("Bass\n%%MIDI program 33", '2 name="Bass Guitar"', '2 name="Upright Bass"'):
        assert checked(("piano",), f"Piano\n{HIGH}", f"{bass}\n{LOW}").score == 0.5


def test_a_near_relative_earns_half():
    assert checked(("tenor sax",), f'1 name="Sax"\n{MIDDLE}').score == 1
    assert checked(("tenor sax",), f'1 name="Alto Sax"\n{MIDDLE}').score == 0.5


def test_notes_out_of_range_cost_by_their_share_and_are_found():
    assert checked(("flute",), f"Flute\n{LOW}").score == 0
    result = checked(("flute",), f"Flute\n{HIGH}G,8|")
    assert 0.5 < result.score < 1
    assert [(f.bar, f.message) for f in result.findings] == [(3, "G3 is too low for the flute (B3 to D7).")]


def test_a_member_of_a_section_keeps_its_own_range():
    assert checked(("strings",), f"Cello\n{LOW}").score == 1
    assert checked(("strings",), f"Violin\n{LOW}").score == 0


def test_a_bass_may_be_written_as_it_sounds_or_an_octave_above_but_not_both():
    assert checked(("bass",), "Bass\nE,,,4 A,,,4|").score == 1
    assert checked(("bass",), "Bass\nA4 c4|").score == 1
    assert checked(("bass",), "Bass\nE,,,4 c4|").score == 0


def test_unknown_instruments_are_not_judged():
    assert checked(None, f"1\n{HIGH}").score is None
    assert checked(("theremin",), f"1\n{HIGH}").score is None
    assert checked(("theremin", "cello"), f"Theremin\n{HIGH}", f"Cello\n{LOW}").score == 1


def test_the_matching_is_the_best_of_all():
    rng = random.Random(4)
    for _ in range(200):
        width = rng.randint(1, 5)
        gains = [[rng.randint(-3, 3) for _ in range(width)] for _ in range(rng.randint(1, width))]
        found = best_matching(gains)
        orders = permutations(range(width), len(gains))
        assert sorted(found.values()) == list(range(len(gains)))
        assert sum(gains[row][column] for column, row in found.items()) == max(
            sum(row[column] for row, column in zip(gains, order, strict=True)) for order in orders
        )
