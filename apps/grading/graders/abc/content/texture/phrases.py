"""The phrases that can be measured, and how. All other wording is left to the judge."""

from apps.grading.graders.abc.content.texture import dialogue, figures, form, harmony, patterns, rhythms
from apps.grading.graders.abc.content.texture.piece import (
    ANY,
    BOTTOM,
    LOWER,
    MELODY,
    TOP,
    UPPER,
    Measure,
    Role,
    the,
)
from apps.grading.graders.abc.content.texture.shares import (
    AT_TIMES,
    MOSTLY,
    OFTEN,
    Share,
    bars,
    either,
    intervals,
)

Limits = tuple[float, float]
PIANO, GUITAR, BASS, DRUMS = the("piano"), the("guitar"), the("bass"), the("drums")
MIDDLE = Role("the second voice", lambda piece: piece.pitched[1:2])
_VALUES = {4: "quarter notes", 8: "eighth notes", 16: "sixteenth notes"}


def _arpeggios(
    role: Role, words: str = "arpeggios", least: int = 3, span: int = 0, limits: Limits = MOSTLY
) -> Share:
    return bars(role, f"has {words}", figures.arpeggios(least, span), limits)


def _moving(role: Role, value: int) -> Share:
    return bars(role, f"moves in {_VALUES[value]}", rhythms.moving_in(value), MOSTLY)


def _leads(role: Role) -> Share:
    return Share(role, "has the most tuneful line", dialogue.leads, (0.1, 0.4), "four-bar phrases")


def _long(role: Role) -> Share:
    return bars(role, "holds a dotted quarter or longer", rhythms.long_note, OFTEN)


def _syncopated(role: Role) -> Share:
    return bars(role, "is syncopated", rhythms.syncopated, (0.1, 0.45))


def _high(role: Role, name: str, pitch: int, limits: Limits = OFTEN) -> Share:
    return bars(role, f"lies at {name} or above", figures.between(pitch, 127), limits)


def _strummed(role: Role) -> Share:
    return bars(role, "strums chords in eighth notes", rhythms.strummed_eighths)


def _pentatonic(role: Role) -> Share:
    return Share(role, "keeps to one pentatonic scale", patterns.pentatonic, (0.8, 0.92), "notes")


_ALBERTI = bars(BOTTOM, "has the low-high-middle-high figure", figures.alberti)
_OOM_PAH = bars(BOTTOM, "has a bass note and then chords", figures.oom_pah())
_AFTER_BEATS = either(
    bars(ANY, "has a bass note and then chords", figures.oom_pah()),
    bars(ANY, "plays after the downbeat", rhythms.after_beats),
)
_LEAPS = intervals(TOP, "leaps", range(3, 128), (0.15, 0.35))
_SCALES = bars(UPPER, "runs up or down five notes of a scale", figures.scale_run, (0.03, 0.2))
_WALKING = bars(BOTTOM, "walks, a note to a beat", rhythms.walking)
_ON_ROOTS = Share(BOTTOM, "begins on the root of the chord", harmony.on_roots, (0.25, 0.55))
_BLUE = Share(UPPER, "has a flat third, fifth or seventh", patterns.blue_notes, AT_TIMES)
_NINTHS = Share(PIANO, "has a ninth chord", harmony.ninths, OFTEN)
_SEVENTHS = Share(PIANO, "has a seventh chord", harmony.sevenths, OFTEN)
_CONTINUOUS = _arpeggios(ANY, "arpeggios of six notes or more", 6)
_LONG_SHORT = "has long-short pairs"

PHRASES: dict[str, tuple[Measure, ...]] = {
    "stepwise melody": (intervals(TOP, "goes by step", (1, 2), (0.35, 0.65)),),
    "descending stepwise": (bars(MELODY, "falls by step", figures.falls_by_step, OFTEN),),
    "leaping melody": (_LEAPS,),
    "leaps": (_LEAPS,),
    "scalar runs": (_SCALES,),
    "scales and leaps": (_SCALES, intervals(TOP, "leaps", range(3, 128), (0.02, 0.1))),
    "moving mostly in thirds": (
        either(
            intervals(MELODY, "goes by a third", (3, 4), (0.2, 0.4)),
            Share(MELODY, "moves in parallel thirds", harmony.parallel((3, 4)), (0.25, 0.55)),
        ),
    ),
    "single-line melody": (bars(TOP, "has one note at a time", figures.single_line),),
    "high single-line melody": (_high(TOP, "C5", 72, MOSTLY),),
    "florid melody": (bars(TOP, "has six notes or more", rhythms.busy(6), OFTEN),),
    "staccato melody": (Share(TOP, "is staccato", patterns.staccato, (0.1, 0.45)),),
    "syncopated right-hand melody": (_syncopated(TOP),),
    "augmented-second intervals": (bars(ANY, "has an augmented second", figures.augmented_second, AT_TIMES),),
    "harmonic minor": (
        Share(ANY, "has the raised seventh or an augmented second", patterns.raised_seventh, AT_TIMES),
    ),
    "blue notes": (_BLUE,),
    "blues-scale": (_BLUE,),
    "chromatic approach": (Share(UPPER, "resolves a chromatic note", patterns.chromatic_approach, AT_TIMES),),
    "pentatonic": (_pentatonic(the("guzheng")),),
    "wide left-hand arpeggios": (_arpeggios(BOTTOM, "arpeggios over an octave or more", span=12),),
    "wide arpeggios": (_arpeggios(ANY, "arpeggios over an octave or more", span=12, limits=(0.1, 0.45)),),
    "continuous arpeggios": (_CONTINUOUS,),
    "six eighth-note arpeggios per bar": (_arpeggios(BOTTOM, "arpeggios of six notes or more", 6),),
    "piano arpeggios": (_arpeggios(PIANO),),
    "guitar arpeggios": (_arpeggios(GUITAR),),
    "guzheng arpeggios": (_arpeggios(the("guzheng"), limits=OFTEN),),
    "arpeggios": (_arpeggios(ANY, limits=OFTEN),),
    "simple triads": (bars(ANY, "has a chord or an arpeggio", figures.spells_chord, (0.05, 0.25)),),
    "double stops": (bars(ANY, "has a double stop", figures.has_chord, AT_TIMES),),
    "Alberti bass": (_ALBERTI,),
    "low-high-mid-high figure": (_ALBERTI,),
    "left-hand ostinato": (Share(BOTTOM, "repeats its figure", patterns.ostinato),),
    "altering one note every eight bars": (
        Share(TOP, "is within a note of eight bars before", patterns.barely_altered, OFTEN),
    ),
    "sixteenth-note marimba ostinato": (
        _moving(the("marimba"), 16),
        Share(the("marimba"), "repeats its figure", patterns.ostinato),
    ),
    "sixteenth arpeggiator": (_moving(the("arpeggiator"), 16), _arpeggios(the("arpeggiator"))),
    "tremolo": (bars(ANY, "has a written-out tremolo", figures.tremolo, AT_TIMES),),
    "continuous sixteenth tremolo": (bars(ANY, "has a written-out tremolo", figures.tremolo, (0.1, 0.45)),),
    "block-chord accompaniment": (bars(BOTTOM, "has block chords", figures.block_chords),),
    "block piano chords": (bars(PIANO, "has block chords", figures.block_chords),),
    "the others in block chords": (Share(LOWER, "moves with another lower voice", harmony.in_blocks, OFTEN),),
    "slow left-hand chords": (bars(BOTTOM, "has a chord and two attacks at most", figures.slow_chords),),
    "sparse chords": (
        bars(ANY, "has a chord and two attacks at most", figures.slow_chords, OFTEN),
        bars(TOP, "has three attacks at most", rhythms.sparse),
    ),
    "thick chords": (bars(ANY, "has a chord of three notes or more", figures.thick_chord),),
    "melody and chords": (bars(UPPER, "has a chord", figures.has_chord, (0.05, 0.25)),),
    "guitar-like strumming": (bars(BOTTOM, "strikes two chords or more", figures.strummed(2)),),
    "eighth-note ukulele strumming": (_strummed(the("ukulele")),),
    "eighth-note strumming": (_strummed(GUITAR),),
    "sudden strums": (bars(ANY, "has a chord of three notes or more", figures.thick_chord, (0.0, 0.05)),),
    "power chords": (bars(GUITAR, "has power chords", figures.power_chords, OFTEN),),
    "parallel fourths and fifths": (
        Share(ANY, "moves in parallel fourths or fifths", harmony.parallel((5, 7)), (0.15, 0.4)),
    ),
    "seventh-chord piano": (_SEVENTHS,),
    "seventh and ninth voicings": (_SEVENTHS, Share(PIANO, "has a ninth chord", harmony.ninths, AT_TIMES)),
    "electric piano ninths": (_NINTHS,),
    "rootless piano voicings": (
        Share(PIANO, "has a third and seventh without the root", harmony.rootless, OFTEN),
    ),
    "oom-pah-pah left hand": (_OOM_PAH,),
    "oom-pah left hand": (_OOM_PAH,),
    "wide left-hand bass-chord alternation": (
        bars(BOTTOM, "has a bass note and then chords an octave above", figures.oom_pah(12)),
    ),
    "alternating bass-chord": (_AFTER_BEATS,),
    "waltz bass": (_AFTER_BEATS,),
    "one chord tone per beat": (bars(BOTTOM, "has one note on each beat", rhythms.one_per_beat),),
    "swinging rhythm section": (
        either(
            _WALKING,
            _syncopated(PIANO),
            bars(BOTTOM, _LONG_SHORT, rhythms.long_short),
            bars(DRUMS, _LONG_SHORT, rhythms.long_short),
        ),
    ),
    "walking bass": (_WALKING,),
    "root-fifth bass": (bars(BOTTOM, "keeps to the root and fifth", figures.root_and_fifth),),
    "low brass on roots": (_ON_ROOTS,),
    "root-locked bass": (_ON_ROOTS,),
    "sustained pedal note": (
        Share(BOTTOM, "holds one note for three bars or more", patterns.pedal_note, (0.03, 0.25)),
    ),
    "shuffling left hand": (bars(BOTTOM, _LONG_SHORT, rhythms.long_short),),
    "samba bass landing before beat two": (
        bars(BASS, "strikes just before beat two", rhythms.before_beat_two),
    ),
    "tumbao bass": (bars(BASS, "strikes the half beat before three, and not three", rhythms.tumbao),),
    "bass anticipating the beat": (bars(BASS, "comes in ahead of a beat", rhythms.anticipates, (0.1, 0.45)),),
    "eighth-note bass": (_moving(BASS, 8),),
    "sixteenth bass": (bars(BASS, "has sixteenth notes", rhythms.has_sixteenths, (0.1, 0.45)),),
    "voices moving in quarter notes": (_moving(TOP, 4), _moving(MIDDLE, 4), _moving(BOTTOM, 4)),
    "two groups of three eighths per bar": (_moving(UPPER, 8),),
    "unbroken eighth-note motion": (bars(UPPER, "runs on in eighth notes", rhythms.unbroken_eighths),),
    "eighth-note lines": (_moving(UPPER, 8),),
    "eighth-note piano": (_moving(PIANO, 8),),
    "banjo sixteenths": (_moving(the("banjo"), 16),),
    "long violin lines": (_long(the("violin")),),
    "long harmonica lines": (_long(the("harmonica")),),
    "long-note lead": (_long(the("synth lead")),),
    "dizi sustains and fast runs": (
        _long(the("dizi")),
        bars(the("dizi"), "has a run faster than eighths", rhythms.fast_run, AT_TIMES),
    ),
    "sustained organ": (bars(the("organ"), "sustains", rhythms.sustained),),
    "layered sustained entries": (dialogue.layered, bars(LOWER, "sustains", rhythms.sustained)),
    "short plucked motifs": (
        bars(the("plucked synth"), "has short notes and rests", rhythms.short_motif, OFTEN),
    ),
    "accented on the second or third beat": (
        Share(ANY, "stresses beat two or three", patterns.late_accent, OFTEN),
    ),
    "dotted first beat": (bars(ANY, "begins with a dotted note", rhythms.dotted_downbeat, (0.1, 0.45)),),
    "dotted-eighth and sixteenth alternation": (bars(ANY, _LONG_SHORT, rhythms.long_short),),
    "grouped 3+2+2": (bars(ANY, "marks 3+2+2", rhythms.three_two_two),),
    "syncopated guitar": (_syncopated(GUITAR),),
    "syncopated electric piano": (_syncopated(PIANO),),
    "piano montuno": (_syncopated(PIANO),),
    "on two and four": (bars(LOWER, "marks beats two and four", rhythms.backbeat),),
    "backbeat snare": (bars(DRUMS, "marks beats two and four", rhythms.backbeat),),
    "hi-hat ride": (bars(DRUMS, "keeps time on one cymbal", rhythms.keeps_time),),
    "dembow pattern": (bars(DRUMS, "has the 3+3+2 of a dembow", rhythms.dembow),),
    "triplet-feel percussion": (bars(DRUMS, "has triplets or 3+3+2", rhythms.triplet_feel, (0.1, 0.45)),),
    "melody on top": (_leads(TOP),),
    "first violin leading": (_leads(TOP),),
    "trumpet lead": (_leads(the("trumpet")),),
    "trumpet theme": (_leads(the("trumpet")),),
    "sax lead": (_leads(the("sax")),),
    "harmonica melody": (_leads(the("harmonica")),),
    "cello singing in its middle register": (
        _leads(the("cello")),
        bars(the("cello"), "lies between C3 and A4", figures.between(48, 69)),
    ),
    "flute's upper register": (_high(the("flute"), "E5", 76),),
    "dizi in its high register": (_high(the("dizi"), "E5", 76),),
    "melody passed between the winds": (dialogue.handed_round,),
    "swapping at each section": (dialogue.pairs_swap,),
    "equal voices": (dialogue.equal_voices,),
    "imitative answers": (dialogue.imitation("in another voice", 4),),
    "subject stated above and answered a fifth below": (
        dialogue.imitation("a fifth or fourth below", 6, (5, 6, 7).__contains__),
    ),
    "entering two bars apart with the same line": (dialogue.canon,),
    "brass and sax call-and-response": (dialogue.call_and_response("brass", "sax"),),
    "ornamenting the same melodic skeleton": (
        Share(UPPER, "shares its main notes with others in another rhythm", harmony.heterophony, OFTEN),
    ),
    "refrain returning between episodes": (form.rondo,),
    "three variations of increasing density": (form.rising_density,),
    "sudden dynamic contrast": (form.sudden_contrasts,),
}
