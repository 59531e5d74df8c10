import pytest

from apps.grading.graders.abc import performance, reading
from apps.grading.graders.abc.analysis import analyse
from apps.grading.graders.abc.options import MusicOptions
from apps.grading.graders.abc.outline import outline_of
from apps.grading.graders.abc.skeleton import skeleton
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instruments import parts_for
from apps.tasks.music.reading import constraints_of
from apps.tasks.music.styles import STYLES
from tests.support.rows import music_row, spec_of


def constraints_for(style):
    brief = (
        f"Compose a {style.name} in F# minor, 96 BPM andante, {style.meter}, about 18 bars, "
        f"scored for {style.scored_for} in {style.voices} voices. Texture: {style.texture}."
    )
    row = music_row(brief=brief, tag=style.tag, nvoice_want=style.voices, bpm=96, meter=style.meter)
    return constraints_of(spec_of(row))


def scores(text, constraints):
    return {check.id: check.result.score for check in analyse(text, constraints, MusicOptions()).checks}


@pytest.mark.parametrize("style", STYLES.values(), ids=lambda style: style.name)
def test_a_skeleton_has_the_shape_of_its_brief_and_earns_nothing(style):
    constraints = constraints_for(style)
    text = skeleton(constraints)
    bare = analyse(text, constraints, MusicOptions())
    assert not bare.gate and bare.substance == 0

    begun = text.replace("] z", "] F", 1)
    score, parts = reading.read(begun), parts_for(constraints)
    assert score.problems == [] and len(score.voices) == style.voices
    for voice, part in zip(score.voices, parts, strict=True):
        assert (voice.name, voice.percussion, len(voice.bars)) == (part.name, part.percussion, 18)
        assert all(bar.length == bar.full for bar in voice.bars)
        assert part.percussion or (voice.program, voice.keys[0].name) == (part.program, "F# minor")
    found = scores(begun, constraints)
    assert {found[id] for id in ("bars", "bar-lengths", "tempo", "meter")} == {1}


def test_a_bare_skeleton_has_staves_to_show_and_lacks_only_notes():
    constraints = Constraints(meter="3/4", bars=8, voices=2)
    bare = analyse(skeleton(constraints), constraints, MusicOptions())
    failed = [check for check in bare.checks if check.group == "gate" and check.result.score != 1]
    assert [check.id for check in failed] == ["parses"]
    assert "only rests" in failed[0].result.findings[0].message
    shown = performance.as_json(bare.score)
    assert (shown["refusal"], shown["seconds"]) == ("", 0)
    assert [len(voice["bars"]) for voice in shown["voices"]] == [8, 8]


@pytest.mark.parametrize("meter", ["2/2", "3/8", "5/4", "12/8", "7/16"])
def test_other_meters_are_filled_too(meter):
    text = skeleton(Constraints(meter=meter, bars=5, voices=1, key="Bb major"))
    [voice] = reading.read(text.replace("] z", "] B")).voices
    assert [bar.length for bar in voice.bars] == [voice.bars[0].full] * 5


def test_a_brief_that_says_nothing_still_gets_a_skeleton():
    text = skeleton(Constraints())
    assert "M:4/4\nL:1/8\nK:C\n" in text and text.count("z8") % 16 == 0


def test_the_outline_counts_beats_through_rests_ties_and_repeats():
    text = (
        'X:1\nT:𝄞 z\nM:3/4\nL:1/8\nK:D mix\nV:x name="Sax"\n|: z2 !sfz!A2- AB :| [M:6/8] x3 [ce]3 | Z2 |]\n'
    )
    [voice] = outline_of(reading.read(text))
    assert (voice["id"], voice["name"]) == ("x", "V:x Sax")
    assert [bar["numbers"] for bar in voice["bars"]] == [[1, 2], [3], [4, 5]]
    first, second, _ = ([beat for _, beat in bar["beats"]] for bar in voice["bars"])
    assert first == [1, 2, 3, 3.5] and sorted(set(second)) == [1, 4]
    assert text[voice["bars"][0]["beats"][0][0]] == "z"
