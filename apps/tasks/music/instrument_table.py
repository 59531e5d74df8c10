"""The instruments and ensembles that briefs and composers name. Ranges are as they sound, and generous."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, eq=False)
class Instrument:
    name: str
    program: int  # General MIDI, from 0
    low: int  # MIDI pitches
    high: int
    clef: str
    kinds: frozenset[str]  # the more general names that it also goes by
    spellings: tuple[str, ...]
    programs: frozenset[int]  # all that stand for it
    percussion: bool = False
    two_staves: bool = False
    written_above: int = 0  # semitones between its usual notation and its sound


@dataclass(frozen=True, slots=True)
class Ensemble:
    name: str
    needs: tuple[str, ...]  # a voice for each
    members: tuple[str, ...]  # for a new piece, from high to low
    spellings: tuple[str, ...] = ()
    admits: tuple[str, ...] = ()  # what further voices may also be


def _row(
    name: str,
    programs: tuple[int, ...],
    low: int,
    high: int,
    clef: str,
    kinds: str,
    spellings: str,
    up: int = 0,
) -> Instrument:
    return Instrument(
        name,
        programs[0],
        low,
        high,
        "treble" if clef == "grand" else clef,
        frozenset(filter(None, kinds.split(","))),
        (name, *spellings.split(",")),
        frozenset(programs),
        percussion=clef == "perc",
        two_staves=clef == "grand",
        written_above=up,
    )


# The first program is the one to play it with. A spelling with a dot is an abbreviation, which
# counts in the name of a voice (with or without the dot) but not in prose.
# fmt: off
INSTRUMENTS = {row.name: row for row in (
    _row("piano", (0, 1, 2, 3), 21, 108, "grand", "keyboard",
         "pianoforte,pno.,pf.,pn.,pft.,primo.,secondo.,钢琴"),
    _row("grand piano", (0, 1), 21, 108, "grand", "piano,keyboard", "三角钢琴"),
    _row("bright piano", (1, 0), 21, 108, "grand", "piano,keyboard", "明亮钢琴,明亮的钢琴,亮音钢琴"),
    _row("electric piano", (4, 5, 2), 28, 103, "grand", "piano,keyboard",
         "rhodes,wurlitzer,e piano,epiano,elec piano,el piano,ep.,e pno.,电钢琴,电钢"),
    _row("harpsichord", (6,), 29, 89, "grand", "keyboard", "cembalo,hpd.,羽管键琴,大键琴"),
    _row("organ", (19, 16, 17, 18, 20), 24, 96, "grand", "keyboard",
         "hammond,org.,pedal.,ped.,manual.,管风琴,风琴"),
    _row("accordion", (21, 23), 28, 96, "grand", "keyboard", "accordeon,bayan,acc.,accord.,手风琴"),
    _row("keyboard", (0,), 21, 108, "grand", "", "keys.,kbd.,键盘"),
    _row("harp", (46,), 23, 104, "grand", "", "hp.,hrp.,竖琴"),
    _row("celesta", (8,), 48, 108, "grand", "keyboard", "cel.,钢片琴"),
    _row("music box", (10,), 53, 108, "treble", "", "musicbox,八音盒,音乐盒"),
    _row("glockenspiel", (9,), 79, 108, "treble", "", "glock.,钟琴", -24),
    _row("vibraphone", (11,), 53, 89, "treble", "", "vibes.,vib.,颤音琴"),
    _row("marimba", (12,), 36, 96, "grand", "", "mar.,mrb.,马林巴琴,马林巴"),
    _row("xylophone", (13,), 65, 108, "treble", "", "xyl.,木琴", -12),
    _row("harmonica", (22,), 48, 98, "treble", "", "mouth organ,blues harp,harm.,hca.,口琴"),
    _row("violin", (40, 110), 55, 103, "treble", "strings", "violino,vln.,vn.,vl.,vio.,小提琴"),
    _row("fiddle", (110, 40), 55, 103, "treble", "violin,strings", "fid.,fdl.,提琴"),
    _row("viola", (41,), 48, 88, "alto", "strings", "vla.,va.,中提琴"),
    _row("cello", (42,), 36, 84, "bass", "strings", "violoncello,celli,vc.,vlc.,vcl.,大提琴"),
    _row("bass", (33, 32, 34, 35, 36, 37, 38, 39, 43), 23, 67, "bass", "", "bs.,贝斯,贝司", 12),
    _row("double bass", (43, 32), 24, 67, "bass", "bass,strings",
         "contrabass,string bass,cb.,db.,低音提琴,低音大提琴,倍大提琴", 12),
    _row("upright bass", (32, 43), 24, 67, "bass", "double bass,bass,strings",
         "acoustic bass,立式贝斯,原声贝斯,木贝斯", 12),
    _row("electric bass", (33, 34, 36, 37), 23, 67, "bass", "bass", "bass guitar,e bass,电贝斯", 12),
    _row("fretless bass", (35,), 23, 67, "bass", "electric bass,bass", "fretless,无品贝斯,无品贝司", 12),
    _row("synth bass", (38, 39, 87), 21, 72, "bass", "bass,synth",
         "analog bass synth,bass synth,analog bass,sub bass,"
         "模拟贝斯合成器,贝斯合成器,合成器贝斯,合成贝斯", 12),
    _row("strings", (48, 49, 44, 45, 50, 51), 24, 103, "treble", "",
         "string section,string.,str.,弦乐组,弦乐"),
    _row("guitar", (25, 24, 26, 27, 28, 29, 30), 38, 88, "treble", "", "gtr.,gt.,guit.,git.,吉他", 12),
    _row("acoustic guitar", (25, 24), 38, 84, "treble", "guitar", "木吉他,原声吉他", 12),
    _row("nylon guitar", (24,), 38, 84, "treble", "acoustic guitar,guitar",
         "nylon string guitar,classical guitar,nylon.,尼龙弦吉他,尼龙吉他,古典吉他", 12),
    _row("steel-string guitar", (25,), 38, 84, "treble", "acoustic guitar,guitar", "钢弦木吉他,钢弦吉他", 12),
    _row("fingerstyle guitar", (25, 24), 38, 84, "treble", "acoustic guitar,guitar", "指弹吉他", 12),
    _row("steel guitar", (25, 26, 27), 38, 88, "treble", "guitar",
         "pedal steel,lap steel,slide guitar,钢棒吉他,滑棒吉他,夏威夷吉他", 12),
    _row("electric guitar", (27, 26, 28, 29, 30), 38, 88, "treble", "guitar", "e guitar,电吉他", 12),
    _row("clean guitar", (27, 26, 28), 38, 88, "treble", "electric guitar,guitar",
         "clean electric guitar,clean gtr.,clean.,清音电吉他,清音吉他", 12),
    _row("distorted guitar", (30, 29), 35, 88, "treble", "electric guitar,guitar",
         "distortion guitar,overdriven guitar,dist guitar,dist gtr.,dist.,失真电吉他,失真吉他", 12),
    _row("banjo", (105,), 48, 84, "treble", "", "bjo.,班卓琴,班卓", 12),
    _row("ukulele", (24,), 55, 84, "treble", "", "uke,uk.,尤克里里"),
    _row("mandolin", (25,), 55, 88, "treble", "", "mand.,曼陀林"),
    _row("flute", (73,), 59, 98, "treble", "woodwinds", "flauto,fl.,flt.,长笛"),
    _row("piccolo", (72,), 74, 108, "treble", "woodwinds", "picc.,短笛", -12),
    _row("recorder", (74,), 53, 98, "treble", "woodwinds", "竖笛"),
    _row("oboe", (68,), 58, 93, "treble", "woodwinds", "ob.,双簧管"),
    _row("cor anglais", (69,), 52, 84, "treble", "woodwinds", "english horn,英国管"),
    _row("clarinet", (71,), 49, 94, "treble", "woodwinds", "cl.,clar.,clt.,单簧管,黑管"),
    _row("bass clarinet", (71,), 34, 77, "bass", "clarinet,woodwinds", "bcl.,低音单簧管"),
    _row("bassoon", (70,), 34, 76, "bass", "woodwinds", "fagotto,bsn.,bn.,fg.,巴松管,巴松,大管"),
    _row("woodwinds", (73,), 34, 108, "treble", "", "woodwind,winds,ww.,木管组,木管"),
    _row("sax", (66, 64, 65, 67), 36, 88, "treble", "woodwinds", "saxophone,sx.,萨克斯管,萨克斯风,萨克斯"),
    _row("soprano sax", (64,), 56, 88, "treble", "sax,woodwinds", "soprano saxophone,高音萨克斯"),
    _row("alto sax", (65,), 49, 81, "treble", "sax,woodwinds", "alto saxophone,a sax.,中音萨克斯"),
    _row("tenor sax", (66,), 44, 76, "treble", "sax,woodwinds", "tenor saxophone,t sax.,次中音萨克斯", 12),
    _row("baritone sax", (67,), 36, 69, "bass", "sax,woodwinds",
         "baritone saxophone,bari sax,上低音萨克斯", 12),
    _row("trumpet", (56, 59), 52, 86, "treble", "brass", "cornet,tpt.,trp.,tp.,tr.,小号"),
    _row("horn", (60,), 35, 77, "treble", "brass", "french horn,corno,hn.,hrn.,cor.,圆号,法国号"),
    _row("trombone", (57,), 34, 77, "bass", "brass", "bass trombone,tbn.,trb.,tbne.,长号"),
    _row("tuba", (58,), 26, 65, "bass", "brass", "tba.,tu.,大号"),
    _row("brass", (61, 62, 63), 26, 86, "treble", "", "brass section,铜管组,铜管"),
    _row("timpani", (47,), 36, 60, "bass", "", "timp.,定音鼓"),
    _row("guzheng", (107, 46), 38, 86, "grand", "", "zheng,koto,古筝", 12),
    _row("pipa", (105, 106, 104, 24, 25, 107), 45, 88, "treble", "", "琵琶"),
    _row("dizi", (73, 72, 75, 77), 62, 100, "treble", "", "bamboo flute,竹笛,笛子,曲笛,梆笛", -12),
    _row("erhu", (110, 40), 62, 98, "treble", "", "二胡"),
    _row("yangqin", (15,), 41, 93, "grand", "", "dulcimer,扬琴"),
    _row("synth lead", (80, 81, 82, 83, 84, 85, 86, 87), 36, 108, "treble", "synth",
         "lead synth,lead.,合成器主音,主音合成器,合成主音"),
    _row("bell lead", (98, 14, 8, 9, 10, 11, 88, 112), 48, 108, "treble", "synth lead,synth",
         "bell.,钟声主音,铃音主音,钟音主音"),
    _row("pad", (89, 88, 90, 91, 92, 93, 94, 95, 50, 51), 24, 108, "treble", "synth",
         "gated pad,synth pad,门限铺底,门控铺底,铺底"),
    _row("arpeggiator", (81, 80, 84, 87, 90), 24, 108, "treble", "synth", "synth arp,arp synth,arp.,琶音器"),
    _row("plucked synth", (84, 45, 80, 81, 108), 36, 108, "treble", "synth",
         "synth pluck,pluck synth,pluck.,拨弦合成器,弹拨合成器"),
    _row("synth", (81, *range(80, 104)), 21, 108, "treble", "", "synthesizer,syn.,合成器"),
    _row("drums", (0,), 0, 127, "perc", "percussion",
         "drum,drum kit,drum set,drumkit,drumset,kit.,dr.,drs.,snare.,kick.,hi hat.,bass drum,"
         "架子鼓,爵士鼓,鼓组,鼓"),
    _row("drum machine", (0,), 0, 127, "perc", "drums,percussion", "鼓机"),
    _row("percussion", (0,), 0, 127, "perc", "", "conga,bongo,shaker,pandeiro,surdo,perc.,打击乐器,打击乐"),
)}

_QUARTET = ("violin", "violin", "viola", "cello")
_BRASS = ("trumpet", "trumpet", "horn", "trombone", "tuba")
_WINDS = ("flute", "oboe", "clarinet", "horn", "bassoon")
ENSEMBLES = {row.name: row for row in (
    Ensemble("string quartet", _QUARTET, _QUARTET, ("弦乐四重奏",)),
    Ensemble("string ensemble", ("strings",), _QUARTET, ("string orchestra", "弦乐合奏", "弦乐团", "弦乐队")),
    Ensemble("brass quintet", _BRASS, _BRASS, ("铜管五重奏",)),
    Ensemble("woodwind quintet", _WINDS, _WINDS, ("wind quintet", "木管五重奏")),
    Ensemble("woodwind trio", ("woodwinds",) * 3, ("flute", "clarinet", "bassoon"),
             ("wind trio", "木管三重奏")),
    Ensemble("full orchestra", ("woodwinds", "brass", "strings"),
             ("flute", "clarinet", "trumpet", "violin", "viola", "cello"),
             ("orchestra", "管弦乐团", "管弦乐队", "交响乐团"), ("timpani", "harp", "percussion")),
    Ensemble("sax section", ("sax",), ("alto sax", "tenor sax"),
             ("saxophone section", "萨克斯声部", "萨克斯组")),
    Ensemble("piano four hands", ("piano",), ("piano",) * 4, ("钢琴四手联弹", "四手联弹")),
)}
# fmt: on
