"""Read an answer as ABC 2.1. docs/reference/music.md gives the rules."""

import gc
from operator import attrgetter

from ..extraction import Extract, extract, plain
from ..score import Problem, Score
from . import slips
from .context import WHOLE, Context
from .fields import Fields
from .limits import ANSWER_LIMIT, Refusal
from .lines import MUSIC, WORDS, Line, lines_of
from .music import Music
from .playing import Player
from .staff import Staff

__all__ = ["ANSWER_LIMIT", "read"]


def read(answer: str) -> Score:
    """Never raises: a tune that cannot be graded has a fatal problem, and no voices but those of rests."""
    if len(answer) > ANSWER_LIMIT:
        message = f"The answer is past the limit of {ANSWER_LIMIT:,} characters. Shorten it."
        return Score(answer, WHOLE, problems=[Problem(message, 0, fatal=True)])
    # Reading makes many small objects and no garbage. Collecting meanwhile makes a long piece slower per bar.
    collecting = gc.isenabled()
    gc.disable()
    try:
        return _read(answer)
    finally:
        if collecting:
            gc.enable()


def _read(answer: str) -> Score:
    text = plain(answer)
    found = extract(text)
    lines, end = lines_of(text, found)
    whole = WHOLE
    while True:
        score = Score(answer, whole, found.at, end)
        context = Context(score, text)
        try:
            fields = _write(lines, context)
            if context.finer > 1:
                whole *= context.finer
                continue
            _play(fields, found, context)
        except Refusal as refusal:
            at = score.at if refusal.at is None else refusal.at
            score.voices, score.tempos = [], []
            score.problems.insert(0, Problem(refusal.message, at, fatal=True))
        score.characters = max(score.characters, score.foreign)
        score.problems.sort(key=lambda problem: (not problem.fatal, problem.at))
        return score


def _write(lines: list[Line], context: Context) -> Fields:
    fields = Fields(context)
    music = Music(context, fields)
    for kind, text, at in lines:
        if kind == MUSIC:
            music.read(text, at)
        elif kind == WORDS:
            size = len(text) - text.count(" ")
            context.score.characters += size
            context.report(slips.words(text), at, size)
        else:
            fields.read(kind, text, at)
    fields.finish()
    return fields


def _play(fields: Fields, found: Extract, context: Context) -> None:
    score = context.score
    if not fields.has_key:
        raise Refusal(
            "There is no K: field. End the header with the key, as in K:C, and then write the music."
        )
    if found.other_tune is not None:
        context.report(
            "Only the last tune is read. Write one tune, with a V: for each part.", found.other_tune
        )
    player = Player(_order(fields, context), fields.parts)
    if fields.tempo:
        player.tempos[0] = fields.tempo
    for staff in fields.staves.values():
        staff.close(staff.end)
        while staff.revisited:
            staff.close(staff.end)
        player.play(staff)
        _review(staff, context)
        score.voices.append(staff.voice)
    if not any(voice.notes for voice in score.voices):
        message = "There are no notes. Write them on the lines after the K: field, as in C2 E2 G4|."
        if not any(voice.bars for voice in score.voices):
            raise Refusal(message)
        message = "There are no notes, only rests. Write notes in their place, as in C2 E2 G4|."
        score.problems.append(Problem(message, score.at, fatal=True))
    score.tempos = sorted(player.tempos.values(), key=attrgetter("onset"))


def _order(fields: Fields, context: Context) -> str:
    if not fields.order or not fields.parts:
        return ""
    order, at = fields.order
    if missing := sorted(set(order) - fields.parts.keys()):
        context.report(
            f"There is no part {missing[0]}, so this order is not followed. Add P:{missing[0]}.", at
        )
        return ""
    return order


def _review(staff: Staff, context: Context) -> None:
    voice, name = staff.voice, slips.shown(staff.voice.id)
    if not voice.bars:
        context.report(f"The voice {name} has no music. Write it after [V:{name}], or remove it.", voice.at)
    elif len(voice.bars) == 1 and voice.bars[0].length >= 2 * (voice.bars[0].full or context.whole):
        context.report(f"The voice {name} has no bar lines. Write | after each bar.", voice.bars[0].at)
    if context.may_leave_midi and (beyond := [at for *_, pitch, at in voice.notes if not 0 <= pitch <= 127]):
        at = beyond[0]
        context.report("This note is beyond any instrument, and is read as a rest. Write it nearer C.", at, 1)
        for bar in voice.bars:
            bar.notes = [note for note in bar.notes if 0 <= note[2] <= 127]
        voice.notes = [note for bar in voice.bars for note in bar.notes]
