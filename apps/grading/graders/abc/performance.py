"""A score as it sounds: the notes that were graded, with times, loudness and instruments."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from io import BytesIO
from typing import Any

from mido import Message, MetaMessage, MidiFile, MidiTrack

from apps.grading.graders.abc.content.instruments import instrument_of, is_drums
from apps.grading.graders.abc.loudness import velocities
from apps.grading.graders.abc.score import Score, Voice

# At these limits a tab takes a few seconds to draw a piece, and does nothing else meanwhile.
CHARACTER_LIMIT = 60_000
NOTE_LIMIT = 20_000
BAR_LIMIT = 3_000

DEFAULT_QUARTER = 0.5  # seconds
TICKS_IN_QUARTER = 960
DRUM_CHANNEL = 9
CHANNELS = [channel for channel in range(16) if channel != DRUM_CHANNEL]
MAJOR_KEYS = ["Cb", "Gb", "Db", "Ab", "Eb", "Bb", "F", "C", "G", "D", "A", "E", "B", "F#", "C#"]
MINOR_KEYS = ["Ab", "Eb", "Bb", "F", "C", "G", "D", "A", "E", "B", "F#", "C#", "G#", "D#", "A#"]

Event = tuple[int, Message | MetaMessage]


def refusal(score: Score) -> str:
    """Why there is nothing to show or play, if so."""
    if not score.voices:
        return next(problem.message for problem in score.problems if problem.fatal)
    for count, limit, things in [
        (score.end - score.at, CHARACTER_LIMIT, "characters"),
        (sum(len(voice.notes) for voice in score.voices), NOTE_LIMIT, "notes"),
        (sum(len(voice.bars) for voice in score.voices), BAR_LIMIT, "bars in all voices together"),
    ]:
        if count > limit:
            return (
                f"This piece has {count:,} {things}, and at most {limit:,} are shown or played. "
                "That does not affect its grade."
            )
    return ""


def as_json(score: Score) -> dict[str, Any]:
    """Times are in seconds, and places are offsets into the answer in code points.

    A note is [start, length, pitch, velocity, place], and a bar is [start, place, place of its end].
    """
    if reason := refusal(score):
        return {"refusal": reason, "at": 0, "end": 0, "seconds": 0, "voices": []}
    seconds = _clock(score)
    voices = [
        {
            "id": voice.id,
            "name": voice.name,
            "program": _program(voice),
            "drums": is_drums(voice),
            "notes": [
                [start := seconds(onset), round(seconds(onset + length) - start, 3), pitch, velocity, at]
                for (onset, length, pitch, at), velocity in zip(
                    voice.notes, velocities(voice, score), strict=True
                )
            ],
            "bars": [[seconds(bar.start), bar.at, bar.end] for bar in voice.bars],
        }
        for voice in score.voices
    ]
    return {
        "refusal": "",
        "at": score.at,
        "end": score.end,
        "seconds": seconds(_end(score)) if any(voice.notes for voice in score.voices) else 0,
        "voices": voices,
    }


def as_midi(score: Score) -> bytes:
    """A track of tempos and signatures, then one for each voice."""
    file = MidiFile(type=1, ticks_per_beat=TICKS_IN_QUARTER)
    file.tracks.append(_track(list(_conducting(score))))
    pitched = 0
    for voice in score.voices:
        channel = DRUM_CHANNEL if is_drums(voice) else CHANNELS[pitched % len(CHANNELS)]
        pitched += channel != DRUM_CHANNEL
        file.tracks.append(_track(list(_playing(score, voice, channel))))
    file.save(file=(out := BytesIO()))
    return out.getvalue()


def _program(voice: Voice) -> int:
    if voice.program is not None and 0 <= voice.program < 128:
        return voice.program
    instrument = instrument_of(voice)
    return instrument.program if instrument else 0


def _end(score: Score) -> int:
    return max((bar.start + bar.length for voice in score.voices for bar in voice.bars[-1:]), default=0)


def _quarters(score: Score) -> dict[int, float]:
    """The seconds in a quarter note from each onset on, within what a MIDI file can say."""
    quarters = {0: DEFAULT_QUARTER}
    for tempo in score.tempos:
        if tempo.bpm > 0:
            beats = score.whole / 4 / tempo.beat if tempo.beat else 1
            quarters[tempo.onset] = min(max(60 / tempo.bpm * beats, 0.01), 16)
    return quarters


def _clock(score: Score) -> Callable[[int], float]:
    quarters = _quarters(score)
    onsets = list(quarters)
    paces = [quarter * 4 / score.whole for quarter in quarters.values()]
    starts = [0.0]
    for before, onset, pace in zip(onsets, onsets[1:], paces, strict=False):
        starts.append(starts[-1] + (onset - before) * pace)

    def seconds(tick: int) -> float:
        span = bisect_right(onsets, tick) - 1
        return round(starts[span] + (tick - onsets[span]) * paces[span], 3)

    return seconds


def _tick(score: Score, onset: int) -> int:
    return round(onset * 4 * TICKS_IN_QUARTER / score.whole)


def _conducting(score: Score) -> Iterator[Event]:
    for onset, quarter in _quarters(score).items():
        yield _tick(score, onset), MetaMessage("set_tempo", tempo=round(quarter * 1e6))
    for voice in score.voices[:1]:
        for meter in voice.meters:
            if 0 < meter.beats < 256 and meter.unit in (1, 2, 4, 8, 16, 32, 64):
                signature = MetaMessage("time_signature", numerator=meter.beats, denominator=meter.unit)
                yield _tick(score, meter.onset), signature
    for voice in [each for each in score.voices if not is_drums(each) and each.transposition % 12 == 0][:1]:
        for key in voice.keys:
            if abs(key.fifths) <= 7:
                name = f"{MINOR_KEYS[key.fifths + 7]}m" if key.mode == "minor" else MAJOR_KEYS[key.fifths + 7]
                yield _tick(score, key.onset), MetaMessage("key_signature", key=name)


def _playing(score: Score, voice: Voice, channel: int) -> Iterator[Event]:
    # mido writes Latin-1, and its own `charset` is a global that other threads would see.
    name = (voice.name or voice.id).encode(errors="replace").decode("latin-1")
    yield 0, MetaMessage("track_name", name=name)
    if channel != DRUM_CHANNEL:
        yield 0, Message("program_change", channel=channel, program=_program(voice))
    for (onset, length, pitch, _), velocity in zip(voice.notes, velocities(voice, score), strict=True):
        if 0 <= pitch < 128:
            start = _tick(score, onset)
            yield start, Message("note_on", channel=channel, note=pitch, velocity=velocity)
            end = max(_tick(score, onset + length), start + 1)
            yield end, Message("note_off", channel=channel, note=pitch)


def _track(events: list[Event]) -> MidiTrack:
    track, now = MidiTrack(), 0
    for tick, message in sorted(events, key=lambda event: (event[0], event[1].type == "note_on")):
        message.time, now = tick - now, tick
        track.append(message)
    return track
