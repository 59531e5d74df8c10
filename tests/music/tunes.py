from fractions import Fraction

from apps.grading.graders.abc.reading import read

HEADER = "X:1\nM:4/4\nL:1/4\nK:C\n"


def tune(body, header=HEADER):
    return read(f"{header}{body}\n")


def pitches(body, header=HEADER):
    return [note[2] for note in tune(body, header).voices[0].notes]


def letters(body, header=HEADER):
    return "".join("C D EF G A B"[pitch % 12] for pitch in pitches(body, header))


def sounds(score):
    """Each voice's notes, in whole notes."""
    return [
        [
            (Fraction(onset, score.whole), Fraction(length, score.whole), pitch)
            for onset, length, pitch, _ in notes
        ]
        for notes in (voice.notes for voice in score.voices)
    ]


def beats(score):
    """The lengths of each voice's bars, in quarter notes."""
    return [[Fraction(4 * bar.length, score.whole) for bar in voice.bars] for voice in score.voices]
