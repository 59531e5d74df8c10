"""All the grading of a piece that needs no judge, beside the time that abcjs takes only to parse it."""

import json
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from apps.grading.graders.abc import analysis
from apps.grading.graders.abc.options import MusicOptions
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.styles import STYLES
from benchmarks.results import AT_MOST, Result, result

BARS, OPENING = 96, 4
TURN, WARM_UP, ROUNDS = 10, 3, 10  # runs in a turn, and turns
SCALING_ROUNDS = 15
SCALE = [letter + octave for octave in (",,", ",", "") for letter in "CDEFGAB"] + [*"cdefgab", "c'"]
# Name, clef, and the lowest of the ten steps that it plays.
VOICES = [
    ("Alto sax", "treble", 14),
    ("Trumpet", "treble", 15),
    ("Trombone", "bass", 6),
    ("Piano", "treble", 16),
    ("Bass", "bass", 0),
    ("Drums", "perc", 12),
]
STYLE = STYLES["摇摆爵士大乐队"]  # the big band, which has six voices and a texture that can be measured
RHYTHMS = [
    "{}{}{}{} {}{}{}{}",
    "{}{}{}{} {}{}{}{}",
    "{}2 {}{} {}{}{}{}",
    "{}{} {}/{}/{} {}2 {}{}",
    "({}{}{}{}) {}2 {}{}",
    "{}>{} {}{} {}{} {}2",
    "(3{}{}{} {}{} {}2 z{}",
    "[{0}{1}]2 {2}{3} [{4}{5}]2 {6}2",
    "{0}{1}{2}{3}- {3}{4} {5}{6}",
    "{}{} ={}{} {}{} {}2",
]


def piece(bars: int) -> tuple[str, Constraints]:
    """Six voices in which hardly a bar comes twice, and a brief to which every check applies."""
    chance = random.Random(bars)
    lines = ["X:1", "T:Evening", "M:4/4", "L:1/8", "Q:1/4=108"]
    lines += [f'V:{n} name="{name}" clef={clef}' for n, (name, clef, _) in enumerate(VOICES, 1)]
    lines.append("K:G")
    dynamics = {0: "!p!", bars // 2: "!f!", bars - 8: "!p!"}
    for first in range(0, bars, 4):
        for number, (_, _, lowest) in enumerate(VOICES, 1):
            written = [
                chance.choice(RHYTHMS).format(*chance.sample(SCALE[lowest : lowest + 10], 8))
                if first >= OPENING or number == 1
                else "z8"
                for _ in range(4)
            ]
            lines.append(f"[V:{number}] {dynamics.get(first, '')}{' | '.join(written)} |")
    constraints = Constraints(
        key="G major",
        bpm=108,
        meter="4/4",
        voices=len(VOICES),
        bars=bars,
        bars_approximate=True,
        dynamics=("p", "f", "p"),
        opening_bars=OPENING,
        opening="alone",
        opening_instrument="sax section",
        instruments=("sax section", "brass", "piano", "bass", "drums"),
        texture=STYLE.texture,
        no_ornaments=True,
    )
    return "```abc\n" + "\n".join(lines) + "\n```\n", constraints


def grading_speed() -> Iterator[Result]:
    answer, constraints = piece(BARS)
    script = Path(__file__).with_name("abcjs_parse.cjs")
    with subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peer:
        print(json.dumps(answer.removeprefix("```abc\n").removesuffix("```\n")), file=peer.stdin)
        our_times, their_times = [], []
        # In turns of several runs: Node's compiler and collector threads work on after it has answered.
        for _ in range(WARM_UP + ROUNDS):
            print("\n" * TURN, end="", file=peer.stdin, flush=True)
            their_times += [peer.stdout.readline() for _ in range(TURN)]
            if not their_times[-1]:
                raise SystemExit("abcjs did not parse the piece. Run `npm ci` first.")
            our_times += [_seconds(answer, constraints) for _ in range(TURN)]
    ours = statistics.median(our_times[WARM_UP * TURN :])
    theirs = statistics.median(map(float, their_times[WARM_UP * TURN :]))
    detail = f"median {ours * 1000:.1f} ms to grade against {theirs * 1000:.1f} ms to parse"
    yield result("music-grading", ours / theirs, AT_MOST, 0.5, "× abcjs", detail)


def scaling() -> Iterator[Result]:
    small, large = piece(BARS), piece(10 * BARS)
    # Ten small ones in a row, so that both sides meet the same interruptions and garbage collections.
    pairs = [(sum(_seconds(*small) for _ in range(10)), _seconds(*large)) for _ in range(1 + SCALING_ROUNDS)]
    ten, one = map(statistics.median, zip(*pairs[1:], strict=True))
    detail = f"median {one * 1000:.0f} ms for {10 * BARS} bars against {ten * 100:.1f} ms for {BARS}"
    yield result("music-scaling", one / ten, AT_MOST, 1.25, "× linear", detail)


def _seconds(answer: str, constraints: Constraints) -> float:
    start = time.perf_counter()
    graded = analysis.analyse(answer, constraints, MusicOptions())
    seconds = time.perf_counter() - start
    idle = [check.id for check in graded.checks if check.result.score is None]
    if idle or not graded.gate:
        raise SystemExit(f"The piece must pass the gate and keep every check busy. Idle: {idle}")
    return seconds
