"""The validity gate: five checks, each all or nothing."""

from collections import Counter
from collections.abc import Iterator, Sequence

from apps.grading.graders.abc.bar_lengths import BarLengths
from apps.grading.graders.abc.checks import Finding, Result
from apps.grading.graders.abc.findings import at_offset, capped, counted, in_bar
from apps.grading.graders.abc.score import Score, Voice
from apps.tasks.music.constraints import Constraints

# "Almost no" characters that are not ABC: this many, or one in so many if that is more.
FOREIGN_ALLOWED = 3
FOREIGN_ONE_IN = 500

NO_BARS = Result(None, "There are no bars to measure.")


def parses(score: Score) -> Result:
    if fatal := [problem for problem in score.problems if problem.fatal]:
        findings = capped(Finding(problem.message, problem.at) for problem in fatal)
        return Result(0.0, "There is no tune to grade.", findings)
    if not score.foreign:
        return Result(1.0, "The tune has a K: field and notes, and every character is ABC.")
    allowed = max(FOREIGN_ALLOWED, score.characters // FOREIGN_ONE_IN)
    return Result(
        float(score.foreign <= allowed),
        f"Not ABC: {score.foreign} of {counted(score.characters, 'character')}; up to {allowed} may be.",
        capped(at_offset(each.message, score.voices, each.at) for each in score.problems if each.foreign),
    )


def voice_count(score: Score, constraints: Constraints) -> Result:
    """A voice that is declared and has no bars is no voice."""
    asked = constraints.voices
    if asked is None:
        return Result(None, "The brief gives no number of voices.")
    written = [voice for voice in score.voices if voice.bars]
    detail = f"The brief asks for {counted(asked, 'voice')}; the piece has {len(written)}."
    if len(written) == asked:
        return Result(1.0, detail)
    if len(written) > asked:
        advice = "is more than the brief asks for. Remove a voice, or merge two with chords such as [CEG]."
        return Result(0.0, detail, capped(_on_voice(advice, voice) for voice in written[asked:]))
    empty = [voice for voice in score.voices if not voice.bars]
    advice = "is declared but has no bars. Write its music after a V: line with the same id."
    add = Finding(
        f"Add {counted(asked - len(written), 'voice')}, each after a V: line with an id of its own. "
        "The id ends at the first space, so V:Horn 1 and V:Horn 2 are one voice.",
        written[-1].at if written else score.at,
    )
    return Result(0.0, detail, capped(_on_voice(advice, voice) for voice in empty) or [add])


def _on_voice(predicate: str, voice: Voice) -> Finding:
    return Finding(f"Voice {voice.id} {predicate}", voice.at, voice.id, 1 if voice.bars else None)


def allowed_bars(bars: int, approximate: bool | None) -> range:
    """±1, or ±5% after "about", which never allows less than the exact number would."""
    slack = max(1, bars // 20) if approximate else 1
    return range(max(1, bars - slack), bars + slack + 1)


def bar_count(voices: Sequence[Voice], constraints: Constraints) -> Result:
    if constraints.bars is None:
        return Result(None, "The brief gives no number of bars.")
    if not voices:
        return NO_BARS
    allowed = allowed_bars(constraints.bars, constraints.bars_approximate)
    counts = [len(voice.bars) for voice in voices]
    found = f"{min(counts)} to {max(counts)}" if min(counts) < max(counts) else f"{counts[0]}"
    findings = capped(_miscounted(voice, allowed) for voice in voices if len(voice.bars) not in allowed)
    return Result(
        float(not findings),
        f"The brief asks for {'about ' if constraints.bars_approximate else ''}"
        f"{counted(constraints.bars, 'bar')}, which allows {allowed[0]} to {allowed[-1]}; "
        f"as played, the piece has {found}.",
        findings,
    )


def _miscounted(voice: Voice, allowed: range) -> Finding:
    played = len(voice.bars)
    message = f"Voice {voice.id} plays {counted(played, 'bar')}. "
    if played < allowed[0]:
        message += f"Add at least {allowed[0] - played}."
    else:
        message += f"Take out at least {played - allowed[-1]}."
    if voice.written_bars in allowed:
        message += f" The {voice.written_bars} written bars would fit, but " + (
            "a repeated bar counts each time that it is played: removing the repeat signs would do."
            if played > voice.written_bars
            else "the two halves of a bar that a repeat sign splits count as one."
        )
    return in_bar(message, voice, min(played, allowed[-1] + 1))


def equal_voices(lengths: Sequence[BarLengths]) -> Result:
    """As many bars, in the same meters. Durations are not compared, as a tenth of the bars may be off."""
    if not lengths:
        return NO_BARS
    sizes = [(len(each.due), sum(each.due)) for each in lengths]
    votes = Counter(sizes)
    usual = max(votes, key=lambda size: (votes[size], size[0]))
    if len(votes) == 1:
        return Result(1.0, f"Every voice plays {counted(usual[0], 'bar')}.")
    model = lengths[sizes.index(usual)]
    others = [each for each, size in zip(lengths, sizes, strict=True) if size != usual]
    return Result(
        0.0,
        f"Voice {model.voice.id} plays {counted(usual[0], 'bar')}. "
        f"Longer or shorter than it: voice {', '.join(each.voice.id for each in others)}.",
        capped(_unequal(each, model) for each in others),
    )


def _unequal(lengths: BarLengths, model: BarLengths) -> Finding:
    voice, bars, usual = lengths.voice, len(lengths.due), len(model.due)
    if bars == usual:
        number = next(n for n in range(bars) if lengths.due[n] != model.due[n]) + 1
        message = (
            f"From bar {number}, voice {voice.id} is not in the meter of voice {model.voice.id}. "
            "An M: in the body changes one voice only: write it in each."
        )
        return in_bar(message, voice, number)
    advice = f"Add {usual - bars} (Z is a bar's rest)" if bars < usual else f"Take out {bars - usual}"
    message = (
        f"Voice {voice.id} plays {counted(bars, 'bar')} and voice {model.voice.id} plays {usual}. "
        f"{advice}, and give every voice the same pickup and repeat signs."
    )
    return in_bar(message, voice, min(bars, usual + 1))


def full_bars(lengths: Sequence[BarLengths]) -> Result:
    if not lengths:
        return NO_BARS
    wrong = [(each, numbers) for each in lengths if (numbers := each.wrong())]
    if not wrong:
        return Result(1.0, "Every bar between the first and the last fills the meter.")
    wrong.sort(key=lambda pair: len(pair[1]) / (len(pair[0].due) - 2), reverse=True)
    worst, numbers = wrong[0]
    inner = len(worst.due) - 2
    return Result(
        float(len(numbers) <= inner // 10),
        f"Not filling the meter in voice {worst.voice.id}: {len(numbers)} of the {counted(inner, 'bar')} "
        f"between its first and last. 90% must, which allows {inner // 10}.",
        capped(finding for each, numbers in wrong for finding in _misfits(each, numbers)),
    )


def _misfits(lengths: BarLengths, numbers: list[int]) -> Iterator[Finding]:
    voice = lengths.voice
    seen = set()
    for number in numbers:
        bar, due = voice.bars[number - 1], lengths.due[number - 1]
        if not due:
            message = f"Voice {voice.id} has no meter to fill. Write one in the header, such as M:4/4."
            yield in_bar(message, voice, number)
            return
        if (bar.at, bar.length) in seen:
            continue
        seen.add((bar.at, bar.length))
        message = (
            f"Bar {number} of voice {voice.id} lasts {lengths.spell(bar.length, due)}, "
            f"not {lengths.spell(due, due)}. {'Add' if bar.length < due else 'Take out'} "
            f"{lengths.spell(abs(due - bar.length), due)}."
        )
        yield in_bar(message, voice, number)
