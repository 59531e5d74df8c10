"""Whether the notes have the texture that the brief describes, as far as its wording can be measured."""

from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.content.texture.phrases import PHRASES
from apps.grading.graders.abc.content.texture.piece import Piece
from apps.grading.graders.abc.content.texture.wording import wording_of
from apps.grading.graders.abc.score import Score
from apps.tasks.music.constraints import Constraints


def check(score: Score, constraints: Constraints) -> Result:
    if not constraints.texture:
        return Result(None, "No texture is asked for.")
    wording, piece = wording_of(constraints.texture), Piece(score, constraints)
    scores, sentences, left = [], [], [wording.left] if wording.left else []
    findings: list[Finding] = []
    for phrase in wording.measured:
        readings = [reading for measure in PHRASES[phrase] if (reading := measure(piece))]
        if not readings:
            left.append(phrase)
            continue
        scores += [reading.score for reading in readings]
        sentences.append(f"“{phrase}”: {'; '.join(reading.detail for reading in readings)}.")
        for reading in readings:
            if reading.score < 1:
                findings += reading.findings or [Finding(f"For “{phrase}”, {reading.detail}.")]
    if not scores:
        return Result(None, f"“{constraints.texture}” cannot be measured, and is left to the judge.")
    if left:
        sentences.append(f"Left to the judge: {', '.join(f'“{words}”' for words in left)}.")
    # Halfway to the weakest, so that one trait which most pieces have does not earn half the marks.
    return Result((sum(scores) / len(scores) + min(scores)) / 2, " ".join(sentences), findings)
