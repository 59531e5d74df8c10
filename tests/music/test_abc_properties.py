from hypothesis import given, settings
from hypothesis import strategies as st

from apps.grading.graders.abc.free_text import stripped
from apps.grading.graders.abc.reading import read
from tests.music.tunes import beats, sounds, tune

SCRAPS = [
    *"CEGbczxZy^_=,'/0123-<>()[]{}|:&.~T!\"%\\+#♭ \n\r",
    *[
        "|:",
        ":|",
        "::",
        "|1",
        ":|2",
        "||",
        "|]",
        "(3",
        "(5:4:2",
        "Z2",
        "[CE]",
        "C-",
        "!p!",
        "&&",
        "/11",
        "```",
    ],
    *["[V:1]", "[V:2]", "[K:Eb]", "[M:6/8]", "[L:1/16]", "[Q:1/4=90]", "[P:A]", "[P:B]", "[K:transpose=99]"],
    *[f"\n{letter}:" for letter in "KLMPQUVXmw+"],
    *["\nm:~n=nom\n", "\nU:T=!p!\n", "\n%%MIDI program "],
]
LETTERS = [letter + octave for octave in (",", "") for letter in "CDEFGAB"] + [*"cdefgab"]
TONE = st.tuples(st.sampled_from(["", "", "", "^", "_", "="]), st.integers(0, 12))
SOUND = st.tuples(
    st.lists(TONE, max_size=3), st.sampled_from([1, 2, 3, 4, 6]), st.sampled_from(["", "", "-"])
)
BAR = st.tuples(st.sampled_from(["", "", "(3", ">"]), st.lists(SOUND, min_size=3, max_size=5))
BARS = st.lists(BAR, min_size=1, max_size=3)


def written(bars, *, up=0, times=1):
    def sound(tones, length, tie):
        names = [sign + LETTERS[step + up] for sign, step in tones] or ["z"]
        return (f"[{''.join(names)}]" if len(names) > 1 else names[0]) + f"{length * times}{tie}"

    def bar(figure, parts):
        first, *others = (sound(*part) for part in parts)
        return (first + figure if figure == ">" else figure + first) + " ".join(others)

    return "|".join(bar(*each) for each in bars)


def raised(score, semitones):
    return [[(onset, length, pitch + semitones) for onset, length, pitch in notes] for notes in sounds(score)]


@settings(max_examples=500)
@given(
    st.sampled_from(["", "K:C\nC", "P:ABA\nM:4/4\nK:D\nP:A\nC"]),
    st.lists(st.sampled_from(SCRAPS), min_size=10, max_size=60).map("".join) | st.text(),
)
def test_any_text_gives_a_sound_score_or_a_fatal_problem(header, body):
    score = read(header + body)
    has_notes = any(voice.notes for voice in score.voices)
    assert has_notes != any(problem.fatal for problem in score.problems)
    assert all(0 <= problem.at <= len(score.answer) for problem in score.problems)
    assert bool(stripped(score)) == has_notes
    for voice in score.voices:
        time = 0
        for bar in voice.bars:
            assert bar.start == time and bar.length > 0
            time += bar.length
        assert voice.notes == sorted(voice.notes, key=lambda note: (note[0], note[2]))
        assert all(length > 0 and 0 <= pitch < 128 for _, length, pitch, _ in voice.notes)


@given(BARS, st.integers(-12, 12))
def test_transposing_moves_every_pitch_and_nothing_else(bars, semitones):
    score = tune(written(bars))
    assert sounds(tune(f"V:1 transpose={semitones}\n{written(bars)}")) == raised(score, semitones)
    assert sounds(tune(written(bars, up=7))) == raised(score, 12)


@given(BARS, st.sampled_from([("D", 1, 2), ("Eb", 2, 3), ("F#", 3, 6), ("Ab", 5, 8)]))
def test_writing_a_tune_in_another_key_transposes_it(bars, move):
    key, steps, semitones = move
    bars = [
        (figure, [([("", s) for _, s in tones], *rest) for tones, *rest in parts]) for figure, parts in bars
    ]
    assert sounds(tune(f"K:{key}\n{written(bars, up=steps)}")) == raised(tune(written(bars)), semitones)


@given(BARS, st.sampled_from([2, 3, 8, 11]))
def test_a_smaller_unit_with_longer_notes_changes_nothing(bars, times):
    score, other = tune(written(bars)), tune(f"L:1/{4 * times}\n{written(bars, times=times)}")
    assert (sounds(other), beats(other)) == (sounds(score), beats(score))


@settings(max_examples=50)
@given(BARS, BARS, BARS, BARS)
def test_writing_repeats_out_changes_nothing(one, two, three, four):
    a, b, c, d = map(written, (one, two, three, four))
    free = "M:none\nL:1/8\nK:A\n"
    marked, out = tune(f"|:{a}::{b}|1{c}:|2{d}|]", free), tune("|".join([a, a, b, c, b, d]), free)
    assert (sounds(marked), beats(marked)) == (sounds(out), beats(out))
