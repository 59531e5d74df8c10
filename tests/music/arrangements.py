"""A piece in each style, laid out as briefs ask: an opening, layered entries, a thin middle and a close."""

from fractions import Fraction
from itertools import cycle, islice

from apps.grading.graders.abc.reading import read
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.instruments import named_in, parts_for
from apps.tasks.music.styles import STYLES

BY_NAME = {style.name: style for style in STYLES.values()}
BARS, OPENING, THIN = 64, 4, range(32, 44)

# In C with L:1/8; bars are parted by "|" and go round. Those for 4/4 are over I, IV, V, I.
TUNE = "e2 d2 c2 de|f3 g a2 gf|g2 f2 e2 d2|e2 d2 c4"
LONG = "e6 d2|c4 A4|B6 d2|c8"
RUNS = "cdef gagf|agfe dcdf|gfed Bcde|e2 g2 c'4"
HELD = "G8|A8|B8|G8"
THIRDS = "E8|F8|D8|E8"
ROOTS = "C,8|F,8|G,8|C,8"
BLOCKS = "[C,E,G,]4 [C,E,G,]4|[F,A,C]4 [F,A,C]4|[G,B,D]8|[C,E,G,]8"
CHORDS = "[CEG]4 [CEG]4|[CFA]4 [CFA]4|[B,DG]8|[CEG]8"
WIDE = "C,,G,,C,E, G,E,C,G,,|F,,C,F,G, A,G,F,C,|G,,D,G,B, DB,G,D,|C,,G,,C,E, G,E,C,G,,"
ALBERTI = "C,G,E,G, C,G,E,G,|C,A,F,A, C,A,F,A,|B,,G,D,G, B,,G,D,G,|C,G,E,G, C,G,E,G,"
WALK = "C,2 D,2 E,2 G,2|F,2 E,2 D,2 F,2|G,2 F,2 E,2 D,2|C,2 G,,2 A,,2 B,,2"
STRUM = "[CEG]2 [CEG][CEG] z[CEG] [CEG][CEG]|[CFA][CFA][CFA][CFA] [CFA][CFA][CFA][CFA]"
NINTHS = "[EGBd]8|[Aceg]8|[FABd]4 [FABe]4|[EGBd]8"
COMPING = "[EGB]3 [EGB]3 [EGB]2|z [FAc]2 [FAc]2 [FAc]3"
BEAT = "[C,,^F,,]2 [D,,^F,,]2 [C,,^F,,]2 [D,,^F,,]2"
SIXTEENTHS = "C/E/G/c/ C/E/G/c/ C/E/G/c/ C/E/G/c/|C/F/A/c/ C/F/A/c/ C/F/A/c/ C/F/A/c/"
BLUE = "c2 _e=e g2 _b2|a2 g_g f4|g2 _b2 g2 f2|_e2 d2 c4"
SWEEPS = "CDEG AcAG|A,CDE GAGE"
TUNE_3, ROOTS_3 = "e2 d2 c2|f3 g a2|g2 f2 d2|c6", "C,6|F,6|G,6|C,6"
WALTZ = "C,2 [EG]2 [EG]2|F,,2 [A,C]2 [A,C]2"
ROLLING = "C,G,C ECG,|F,,C,F, A,F,C,"
SUBJECT = "c2 de fd e2|g2 c'2 b2 ag|a2 gf e2 fd|e2 d2 c4|G2 AB c2 E2|F2 A2 d3 c|B2 G2 A2 B2|c8"
REFRAIN = "ce gc'|b2 ag|fa ge|d4|ce gc'|b2 ag|fd Bd|c4"


def times(bars, count):
    return "|".join([bars] * count)


def in_turn(turn, of):
    return "|".join(times(TUNE if i == turn else HELD, 2) for i in range(of))


EPISODES = [times("A2 Bc|d2 cB|e2 A2|B4", 4), times("g3 f|e3 d|a2 f2|g4", 4)]
VARIED = [times(bar, 8) for bar in ("e4 c4", "e2 d2 c4", "e2 d2 cdec", "efed cdec", "e8", "efed cdec")]
GLASS = [times(f"e2 g2 {note}2 g2", 8) for note in "cdef"]

# The voices are in the order of `parts_for`.
PIECES = {
    "piano solo": [TUNE, WIDE],
    "simple piano piece": [TUNE, BLOCKS],
    "classical minuet": ["c2 eg ec|f2 a2 f2|d2 gf ed|c6", "C,2 E,2 G,2|F,2 A,2 C2"],
    "classical sonatina": [TUNE, ALBERTI],
    "Mozart-style piano piece": [RUNS, ALBERTI],
    "Chopin-style waltz": ["efed eg|a3 g f2", WALTZ],
    "Satie-style gymnopedie": [TUNE_3, "G,,2 [B,DF]4|C,2 [G,B,E]4"],
    "neoclassical piano piece in an Einaudi vein": [LONG, WIDE],
    "minimalist piano loop in a Glass vein": ["|".join(GLASS), ALBERTI],
    "Bach-style four-part chorale": [TUNE, "G2 G2 A2 G2|A2 A2 G4", "E2 D2 C2 C2", WALK],
    "Baroque two-voice invention": [SUBJECT, "C,4 E,4|F,2 G,A, B,G, A,2|C2 F2 E2 DC|C,8"],
    "canon": [SUBJECT] * 3,
    "organ prelude": [RUNS, CHORDS, "C,,8-|C,,8-|C,,8-|C,,8|F,,8|G,,8|C,,8|G,,8"],
    "piano duet for four hands": [in_turn(0, 2), THIRDS, f"{times(ROOTS, 2)}|{times(WALK, 2)}", ROOTS],
    "classical theme and variations": ["|".join(VARIED), ROOTS],
    "rondo": ["|".join([REFRAIN, EPISODES[0], REFRAIN, EPISODES[1], REFRAIN]), "C,4|G,4"],
    "scherzo": ["!p!c2 g2 e2|c'2 g2 e2|!f!d2 b2 g2|c6", ROOTS_3],
    "serenade": [".e2 .d2 .c2 .d2|f z a z g4", "C,2 [E,G,][E,G,] [E,G,]2 [E,G,]2"],
    "piano piece over an Alberti bass": [TUNE, ALBERTI],
    "ragtime piano solo": ["e/gc/ eg|a/g/e/c/- c/d/e", "C,[EG] G,,[EG]|[F,,F,][A,C] C,[A,C]"],
    "stride piano solo": [RUNS, "C,,2 [G,CE]2 G,,2 [G,CE]2"],
    "ambient piano piece": ["z4 e4|z8|g6 z2|z8", "[C,G,E]8-|[C,G,E]8|[F,A,C]8|z8"],
    "Chopin-style nocturne": ["e3 d2 c|f6", ROLLING],
    "Debussy-style impressionist piano piece": ["[dg]2 [ea]2 [gc']4|e8", ROOTS],
    "Haydn-style string quartet": [TUNE, f"{HELD}|{HELD}", THIRDS, f"{ROOTS}|E,2 D,2 C,2 D,E,|F,8|G,8|C,8"],
    "string ensemble piece": [LONG, HELD, THIRDS, ROOTS],
    "brass quintet": [TUNE, HELD, THIRDS, "G,8|C8|D8|G,8", ROOTS],
    "woodwind quintet": [in_turn(0, 3), in_turn(1, 3), in_turn(2, 3), THIRDS, ROOTS],
    "woodwind trio": [TUNE, "G2 F2 E2 G2", WALK],
    "Romantic violin piece": [LONG, CHORDS, WIDE],
    "Romantic cello melody": ["E6 D2|C4 A,2 G,2|B,6 D2|C8", "cege cege|cfaf cfaf|Bdgd Bdgd|cege cege", ROOTS],
    "solo violin piece": ["CEGc ecGE|[Fc]2 de f2 a2|G,DGB dBGD|[Ec]8"],
    "solo cello piece": [WIDE],
    "flute solo": [RUNS, BLOCKS],
    "harp piece": ["e3 d3|c6", ROLLING],
    "accordion piece": ["[EGe]2 d2 c2|f3 g a2", "C,2 D,2 E,2|F,2 A,2 G,2"],
    "marimba piece": [SIXTEENTHS, ROOTS],
    "music-box piece": ["c'2 e'2 g'2|f'4 a2"],
    "harmonica piece": [LONG, WIDE.replace(",,", ",")],
    "ukulele piece": [STRUM, "C,4 G,,4|F,,2 C,2 F,,2 C,2"],
    "acoustic-guitar accompaniment piece": [STRUM, ROOTS],
    "tenor sax feature": [TUNE, NINTHS, WALK],
    "trumpet feature": [TUNE, COMPING, WALK],
    "Irish jig": ["ceg gec|d2 f afd", "e3 g3", "[C,G,]3 [C,G,]3"],
    "Irish reel": [RUNS, LONG, CHORDS],
    "English country dance": ["c2 e2 g2 e2|f2 a2 f2 d2", HELD, ROOTS],
    "polka": ["z [EG] z [EG]", "e/f/g ec|d2 B2", "C,2 G,,2"],
    "mazurka": ["e>f g4|a2 !accent!g2 f2", WALTZ],
    "polonaise": ["e>f g2 e2|a3 g f2", "[C,E,G,]2 [C,E,G,]2 [C,E,G,]2"],
    "Viennese waltz": [TUNE_3, "z2 E2 E2", "C,2 z4", "[CEG]6"],
    "Russian folk tune": [CHORDS, "a2 g2 f2 e2|f2 e2 d4|e2 a2 g4", HELD, ROOTS],
    "Balkan dance in 7/8": ["ef^g a2 gf|e3 d2 c2", "[A,CE]3 [A,CE]2 [A,CE]2", "A,,3 E,2 E,2"],
    "klezmer tune": ["e2 f^g a4|a2 gf e4", HELD, BLOCKS],
    "Scottish hornpipe": ["c>e g>e f>a g2|e>d c>B c4", BLOCKS],
    "samba": ["[EG]/[EG][EG]/ z/[EG]3/2", "[ce]4", "C,>C, G,,2", "C,,D,, C,,D,,"],
    "bluegrass tune": [SIXTEENTHS, TUNE, CHORDS, ROOTS],
    "western country tune": ["z2 [CEG]2 z2 [CEG]2", TUNE, "C,4 G,,4", CHORDS],
    "gospel piece": [CHORDS, THIRDS, BLUE, ROOTS],
    "twelve-bar blues piano solo": [BLUE, "(3:2:2[C,G,]2[C,G,] (3:2:2[C,A,]2[C,A,] " * 2],
    "jazz piano trio piece": [TUNE, NINTHS, WALK, BEAT],
    "swing big-band chart": [
        f"{TUNE}|{times('z8', 4)}",
        HELD,
        f"{times('z8', 4)}|{TUNE}",
        COMPING,
        WALK,
        BEAT,
    ],
    "jazz waltz": ["[EGBd]3 [EGBd]3|[Aceg]6", ROOTS_3, "^D,2 ^D,^D, ^D,2"],
    "Latin jazz piece": [COMPING, TUNE, "z3 G,,3 C,2", BEAT],
    "bebop head": ["^de g_g fe d^c|dfac' b4", NINTHS, WALK, BEAT],
    "rock band instrumental": ["[C,G,]4 [C,G,]4|[F,C]8|[G,D]8|[C,G,]8", TUNE, ROOTS, CHORDS, BEAT],
    "R&B slow jam": [NINTHS, TUNE, ROOTS, HELD, BEAT],
    "neo-soul instrumental": [COMPING, RUNS, ROOTS, BEAT],
    "synthwave instrumental": ["C,C,C,C, C,C,C,C,", CHORDS, LONG, SIXTEENTHS, BEAT],
    "Chinese-style pop instrumental": [SWEEPS, "z8|g2 a2 c'4", CHORDS, HELD, ROOTS],
    "solo guzheng piece": [f"{SWEEPS}|e/e/e/e/ e/e/e/e/ z4|z8", "C,8|A,,8"],
    "solo pipa piece": [times("e/e/e/e/ " * 4, 3) + "|[A,DEA]4 z4", ROOTS],
    "dizi piece": ["g8|a/g/e/d/ e/g/a/c'/ g4", SWEEPS],
    "Jiangnan sizhu ensemble piece": [
        "e/g/e de g2 ag|a2 ga c'4",
        "E2 DE G4|A4 c4",
        "E4 G4|A4 c4",
        "EEEE GGGG|A4 c4",
    ],
    "J-pop instrumental": [STRUM, TUNE, ROOTS, HELD, BEAT],
    "Japanese city-pop instrumental": [NINTHS, CHORDS, "C,/D,/E, z/E,/F,/G,/ C,2 B,,/C,/D,|F,8", TUNE, BEAT],
    "reggaeton instrumental over a dembow groove": [
        "C,3 C,3 G,,2",
        CHORDS,
        TUNE,
        "C,,>D,, C,,D,, C,,>D,, C,,D,,",
    ],
    "modern Afrobeats instrumental": [ROOTS, CHORDS, "eg z e d z3", "(3C,,D,,D,, C,,2 (3C,,D,,D,, C,,2"],
}
MINOR = {"klezmer tune", "Balkan dance in 7/8"}


def constraints_for(name, **changes):
    style = BY_NAME[name]
    instruments = tuple(named_in(style.scored_for))
    asked = Constraints(
        key="A minor" if name in MINOR else "C major",
        meter=style.meter,
        voices=style.voices,
        instruments=instruments,
        texture=style.texture,
        opening_bars=OPENING,
        opening="accompaniment" if style.voices < 3 else "alone",
        opening_instrument=instruments[0] if style.voices >= 3 else None,
    )
    return asked.model_copy(update=changes)


def arranged(name, voices):
    """The score of these voices under the style's meter and instruments."""
    style = BY_NAME[name]
    eighths = int(8 * Fraction(style.meter))
    lines = ["X:1", f"M:{style.meter}", "L:1/8", "K:C"]
    for index, (part, voice) in enumerate(zip(parts_for(constraints_for(name)), voices, strict=True)):
        entry = {1: 0, 2: OPENING * (1 - index)}.get(style.voices, OPENING * index)
        if name == "canon":
            entry = 2 * index
        skipped = entry if style.voices > 2 and name != "canon" else 0
        music = islice(cycle(voice.split("|")), skipped, skipped + BARS - 1 - entry)
        bars = [*[f"z{eighths}"] * entry, *music]
        if index >= 2:
            bars[THIN.start : THIN.stop] = [f"z{eighths}"] * len(THIN)
        close = "C," if part.clef == "bass" else "c"
        lines += [f'V:{index + 1} name="{part.name}"', "|".join([*bars, f"{close}{eighths}"]) + "|]"]
    return read("\n".join(lines))


def plain(name, tune="e2 d2 g2 f2 e2 c2 d2", on_top=True):
    """A tune in quarter notes over one note to a bar: music, but of no texture in particular."""
    style = BY_NAME[name]
    eighths = int(8 * Fraction(style.meter))
    notes = cycle((tune if on_top else tune.upper().replace("2", ",,2")).split())
    melody = "|".join(" ".join(islice(notes, eighths // 2)) + "z" * (eighths % 2) for _ in range(7))
    held = ["|".join(f"{note}{eighths}" for note in line.split()) for line in ("G A B G", "E, A, B, F,")]
    voices = [melody, *[held[0]] * (style.voices - 2), held[1]][: style.voices]
    return arranged(name, voices if on_top else voices[::-1])


def scored(*voices, meter="4/4"):
    """Each voice is what follows V:, a line break, and its music."""
    return read("\n".join(["X:1", f"M:{meter}", "L:1/8", "K:C", *(f"V:{voice}" for voice in voices)]))
