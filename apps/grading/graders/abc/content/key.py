"""The key: half for the signature and half for the close."""

from collections.abc import Sequence
from fractions import Fraction

from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.findings import at_onset, capped, in_bar
from apps.grading.graders.abc.score import Key, Score, Voice
from apps.grading.graders.abc.tonality import Tonality, key_named, notes_by_class, pitched_voices, scale_of
from apps.tasks.music.constraints import Constraints

# Accidentals cancel a signature if they leave less than this in the key and put nearly all in another one.
CANCELLED_BELOW = Fraction(70, 100)
NEARLY_ALL = Fraction(95, 100)

# Enough of a voice's last notes to hold whatever still sounds in its last bar.
_TAIL = 64


def check(score: Score, constraints: Constraints) -> Result:
    key = key_named(constraints.key)
    if key is None:
        return Result(None, "The brief gives no key.")
    voices = pitched_voices(score)
    if not voices:
        advice = Finding(f"Write notes in {key.name} in a voice that is not drums.", score.at)
        return Result(0.0, f"The brief asks for {key.name}, and no pitched voice has a note.", [advice])
    signed, signature, on_signature = _signature(voices, key)
    closed, close, on_close = _close(voices, key)
    detail = f"The brief asks for {key.name}. {signature} {close}"
    return Result((signed + closed) / 2, detail, capped([*on_close, *on_signature]))


def _signature(voices: Sequence[Voice], key: Tonality) -> tuple[float, str, list[Finding]]:
    findings = [finding for voice in voices if (finding := _other_signature(voice, key))]
    if findings:
        right = len(voices) - len(findings)
        return right / len(voices), f"Its signature is in {right} of {len(voices)} pitched voices.", findings
    counts = notes_by_class(voices)
    total = sum(counts)
    if sum(counts[pitch] for pitch in key.scale) < CANCELLED_BELOW * total and any(
        sum(counts[pitch] for pitch in scale_of(fifths)) >= NEARLY_ALL * total for fifths in range(12)
    ):
        scale = key.scale
        voice, note = next((v, note) for v in voices for note in v.notes if note[2] % 12 not in scale)
        advice = f"Accidentals put the notes in another key. Take them out, so that {key.field} applies."
        return 0.0, "Accidentals cancel its signature.", [at_onset(advice, voice, note[0], note[3])]
    return 1.0, "The signature is right.", []


def _other_signature(voice: Voice, key: Tonality) -> Finding | None:
    """A voice may modulate, as long as it is under the signature for at least half of its length.

    Signatures are compared as they sound, so a relative, enharmonic or transposed spelling is as good.
    """
    if not voice.keys:
        return at_onset(f"Voice {voice.id} has no key. Write {key.field} in the header.", voice, 0)
    end = voice.bars[-1].start + voice.bars[-1].length
    ends = [*(change.onset for change in voice.keys[1:]), end]
    others: list[tuple[int, Key]] = [
        (until - written.onset, written)
        for written, until in zip(voice.keys, ends, strict=True)
        if (written.fifths + 7 * voice.transposition - key.fifths) % 12
    ]
    if 2 * sum(length for length, _ in others) <= end:
        return None
    _, written = max(others, key=lambda other: other[0])
    if voice.transposition % 12:
        message = (
            f"Voice {voice.id} is written in {written.name} and sounds {voice.transposition:+} semitones "
            f"away. To sound in {key.name}, write it in {key.spell(key.tonic - voice.transposition)} "
            f"{key.mode}."
        )
    else:
        message = f"Voice {voice.id} is mostly under the signature of {written.name}. Write {key.field}."
    return at_onset(message, voice, written.onset, written.at)


def _close(voices: Sequence[Voice], key: Tonality) -> tuple[float, str, list[Finding]]:
    number = max(_last_sounding_bar(voice) for voice in voices)
    # Time is counted from each voice's own bar line: a wrong bar earlier on puts voices out of step.
    closing = [
        (pitch, onset - start, onset - start + length, place)
        for place, voice in enumerate(voices)
        if len(voice.bars) >= number
        for start in [voice.bars[number - 1].start]
        for onset, length, pitch, _ in voice.notes[-_TAIL:]
        if onset + length > start
    ]
    last = max(onset for _, onset, _, _ in closing)
    final = sorted((pitch, place) for pitch, _, end, place in closing if end > last)
    degrees = {(pitch - key.tonic) % 12 for pitch, _ in final}
    third = 4 if (key.tonic + 4) % 12 in key.scale else 3
    triad = {0, third, 7}

    # A bass that strikes the tonic and then rests, or climbs the chord, has still closed on it.
    lowest, struck, _, bass = min(closing)
    after = {(pitch - key.tonic) % 12 for pitch, at, _, place in closing if place == bass and at >= struck}
    broken_chord = lowest % 12 == key.tonic and after | degrees <= triad | {4}
    on_tonic = broken_chord or final[0][0] % 12 == key.tonic

    if on_tonic and _is_tonic_chord(degrees, third):
        return 1.0, "The piece closes on the tonic.", []
    names = " ".join(dict.fromkeys(key.spell(pitch) for pitch, _ in final))
    advice = f"End on the chord of {key.name}, with {key.tonic_name} as the lowest note."
    finding = in_bar(f"The last sound is {names}. {advice}", voices[final[0][1]], number)
    if on_tonic:
        return 0.5, "The piece closes on another chord over the tonic.", [finding]
    if 0 in degrees and degrees <= triad:
        return 0.5, "The piece closes on an inversion of the tonic chord.", [finding]
    return 0.0, "The piece does not close on the tonic.", [finding]


def _last_sounding_bar(voice: Voice) -> int:
    return next(number for number in range(len(voice.bars), 0, -1) if voice.bars[number - 1].notes)


def _is_tonic_chord(degrees: set[int], third: int) -> bool:
    """A sixth or ninth may be added, and over a third a seventh too. A minor key may end in major."""
    if 4 in degrees:
        return degrees <= {0, 2, 4, 7, 9, 10, 11}
    if third in degrees:
        return degrees <= {0, 2, 3, 5, 7, 9, 10, 11}
    return degrees <= {0, 2, 7, 9}
