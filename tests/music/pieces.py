"""Small pieces for tests. `piece()` meets BRIEF in full; change one thing to make one check fail."""

from itertools import cycle, islice

from apps.grading.graders.abc.analysis import analyse
from apps.grading.graders.abc.options import MusicOptions
from apps.tasks.music.constraints import Constraints

BRIEF = Constraints(
    key="C major",
    bpm=120,
    meter="4/4",
    voices=2,
    bars=16,
    bars_approximate=False,
    dynamics=("p", "mf", "p"),
    no_ornaments=True,
)

# Bars of 4/4 with L:1/8, over I, IV, V, I.
MELODY = ["E2 G2 c2 G2", "A2 c2 f2 c2", "B2 d2 g2 d2", "e2 d2 c4", "G2 E2 C2 E2", "F2 A2 c4", "d2 B2 G2 F2"]
MELODY += ["E2 D2 C4"]
BASS = ["C,4 G,4", "F,4 A,4", "G,4 D,4", "C,4 E,4"]


def repeated(bars, count):
    return list(islice(cycle(bars), count))


def melody(count=16):
    """Starts p, is mf from the middle, and closes p on the tonic."""
    return marked([*repeated(MELODY, count - 1), "c8"], {1: "!p!", count // 2 + 1: "!mf!", count: "!p!"})


def bass(count=16):
    return [*repeated(BASS, count - 1), "C,8"]


def marked(bars, marks):
    """`marks` is what to write before a bar, by its number from 1."""
    return [marks.get(number, "") + bar for number, bar in enumerate(bars, 1)]


def changed(bars, others):
    """`others` is what to write in place of a bar, by its number from 1."""
    return [others.get(number, bar) for number, bar in enumerate(bars, 1)]


def piece(*voices, key="C", meter="4/4", unit="1/8", tempo="1/4=120", properties=()):
    """Each voice is a list of bars, or its whole text. A field that is None is left out.

    `properties` is what follows each voice's id on its V: line.
    """
    fields = {"X": "1", "T": "Study", "M": meter, "L": unit, "Q": tempo, "K": key}
    lines = [f"{name}:{value}" for name, value in fields.items() if value is not None]
    for index, voice in enumerate(voices or (melody(), bass())):
        lines.append(" ".join([f"V:{index + 1}", *properties[index : index + 1]]).rstrip())
        lines.append(voice if isinstance(voice, str) else " | ".join(voice) + " |]")
    return "\n".join(lines) + "\n"


def analysed(text, **changes):
    """Against BRIEF, with these constraints changed."""
    return analyse(text, BRIEF.model_copy(update=changes), MusicOptions())


def result(check_id, text, **changes):
    return next(check.result for check in analysed(text, **changes).checks if check.id == check_id)
