"""Every Chinese brief here is synthetic, but for the two openings that the dataset's notes quote."""

import json
import re
from io import StringIO

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from apps.tasks.importing import import_paths
from apps.tasks.music import checklist
from apps.tasks.music.instruments import named_in
from apps.tasks.music.reading import Disagreement, constraints_of, disagreements
from apps.tasks.music.styles import STYLES
from apps.tasks.specs import MusicSpec
from tests.support.needs import shared
from tests.support.rows import code_row, write_dataset

OPENING = "创作一首E大调、129 BPM中板、4/4拍的英式乡村舞曲，篇幅56小节（约两分钟）。"


def spec(brief, **row):
    row = {"lang": "zh", "tag": "英式乡村舞曲", "voices": 3, "bpm": 129, "meter": "4/4", **row}
    return MusicSpec(id="gK-9000", brief=brief, length="short", **row)


def read(brief, **row):
    return constraints_of(spec(brief, **row))


def real_rows():
    return [
        json.loads(line) for line in shared("dataset/samples/music/briefs.jsonl").read_bytes().splitlines()
    ]


def by_position(text):
    """Cut at the template's fixed words, with none of the product's patterns."""

    def between(start, end):
        return text.split(start, 1)[1].split(end, 1)[0]

    head = text.split(", scored for ")[0].split(", ")
    alone = " alone, then layer" in text
    return {
        "key": " ".join(head[-4].split()[-2:]),
        "bpm": int(head[-3].split()[0]),
        "meter": head[-2],
        "bars": int(head[-1].split()[1]),
        "bars_approximate": True,
        "voices": int(text.split(" voices. Texture")[0].split()[-1]),
        "dynamics": [between("start at ", ","), between("push to ", " "), between("settle back to ", " ")],
        "opening_bars": int(between("Open with ", " ")),
        "opening": "alone" if alone else "accompaniment",
        "opening_instrument": named_in(between(" bars of ", " alone"))[0] if alone else None,
        "instruments": named_in(between("scored for ", " in ")),
        "texture": between("Texture: ", ". Open"),
        "no_ornaments": True,
    }


def test_every_real_brief_gives_every_constraint(db, tmp_path, django_assert_max_num_queries):
    rows = real_rows()
    import_paths([write_dataset(tmp_path, [*rows, code_row("some-code")])])
    with django_assert_max_num_queries(5):
        call_command("tasks", "--json", stdout=(out := StringIO()))
    listed = {task["id"]: task for task in map(json.loads, out.getvalue().splitlines())}
    assert "constraints" not in listed.pop("some-code")
    assert len(listed) == len(rows) == 331
    for row in rows:
        found = listed[row["extra_info"]["src_id"]]["constraints"]
        assert set(found.pop("sources").values()) == {"row", "brief"}
        assert found == by_position(row["prompt"][0]["content"])


def test_the_styles_are_as_the_real_briefs_word_them():
    rows = real_rows()
    assert {row["extra_info"]["tag"] for row in rows} == set(STYLES)
    for row in rows:
        info, brief = row["extra_info"], row["prompt"][0]["content"]
        style = STYLES[info["tag"]]
        assert f"for {style.scored_for} in {style.voices} voices. Texture: {style.texture}." in brief
        assert len(named_in(style.scored_for)) == len(re.split(", | and ", style.scored_for))
        assert not disagreements(
            spec(brief, tag=style.tag, voices=style.voices, bpm=info["bpm"], meter=style.meter)
        )


def test_the_known_chinese_brief():
    brief = (
        "创作一首E小调、93 BPM行板、4/4拍的琵琶曲，篇幅32小节（约一分半）。编制为一把琵琶，共2个声部。"
        " 请直接以 ABC 记谱格式输出完整乐曲。"
    )
    lines = checklist.lines(read(brief, tag="琵琶曲", voices=2, bpm=93))
    assert [(line.text, line.source) for line in lines] == [
        ("E minor", "brief"),
        ("93 BPM", "row"),
        ("4/4", "row"),
        ("2", "row"),
        ("32 bars", "brief"),
        ("pipa", "brief"),
        ("continuous sixteenth tremolo broken by sudden strums", "tag"),
    ]


@pytest.mark.parametrize("gap", ["", " "])
def test_no_tag_is_mistaken_for_a_constraint(gap):
    for style in STYLES.values():
        row = {"tag": style.tag, "voices": style.voices, "meter": style.meter}
        brief = f"创作一首降B大调、129 BPM中板、{style.meter}拍的{style.tag.replace(' ', gap)}"
        short, whole = read(f"{brief}。", **row), read(f"{brief}，篇幅40小节（约两分钟）。", **row)
        assert (short.bars, short.opening_bars, whole.opening_bars, whole.dynamics) == (None,) * 4, style
        assert (whole.key, whole.bars, whole.bars_approximate) == ("Bb major", 40, False), style
        assert (whole.texture, whole.sources["instruments"]) == (style.texture, "tag")
        assert not disagreements(spec(brief, **row))
        assert read(f"{brief}，篇幅40小节。开头4小节先铺伴奏。", **row).opening_bars == 4


KEYS = {
    "Eb major": "降E大调|Eb大调|E♭大调|bE大调|♭E大调|降 E 大调|Ｅｂ大调|降E大調|E降大调|in E-flat major"
    "|in E♭ Major",
    "F# minor": "升F小调|升f小调|F#小调|#f小调|F♯小调|Ｆ＃小调|f# 小调|升F和声小调|in F sharp minor"
    "|in f# minor",
    "B minor": "b小调|B小调|**b小调**|b小调，中段转到D大调|in B minor, moving to D major",
    "Bb minor": "bb小调|降b小调|bB小调",
    "Ab major": "Ab大调|bA大调|ABC记谱，降A大调",
    "A minor": "a小调|Balkan dance in 7/8 in A minor|tune in A minor for flute|tune in a minor, slow",
    None: "D宫调式|C大调或G大调|大调|tune. A minor third opens it|tune in a minor key|C major chord|ABC大调",
}


@pytest.mark.parametrize(("words", "key"), [(each, key) for key in KEYS for each in KEYS[key].split("|")])
def test_keys(words, key):
    assert (
        read(f"创作一首 {words}").key == read(f"创作一首{words}" if not words.isascii() else words).key == key
    )


LENGTHS = {
    (
        32,
        False,
    ): "篇幅32小节（约一分半）|篇幅３２小节，约一分半|篇幅三十二小节|篇幅为 32 个小节|约一分半，共32小节"
    "|时长约一分半（32小节）|全曲32小節|小节数：32|32小节|一首32小节的舞曲|前奏4小节，全曲32小节"
    "|篇幅32小节。主段循环长度为8小节，共4小节的尾声|篇幅32小节。前奏由钢琴独奏，共4小节|12小节布鲁斯，32小节"
    "|篇幅32小节，左右手交替|a thirty-two-bar waltz|a twelve-bar blues, 32 bars long|Length: 32 measures"
    "|32 bars, about a minute|开头4小节伴奏。整首曲子长32小节"
    "|G大调，4/4，32小节|速度60，三十二小节|请写一段32小节的圆舞曲",
    (
        48,
        True,
    ): "篇幅约48小节|篇幅大约为四十八小节|篇幅48小节左右|篇幅控制在48小节上下|约 48 小节|篇幅48个左右的小节"
    "|篇幅～48小节|roughly 48 bars|48 bars or so|a loop for piano, about 48 bars and about two minutes",
    (120, False): "篇幅一百二十小节|篇幅一百二小节",
    (
        None,
        None,
    ): "开头4小节只有伴奏|主段采用8小节循环|每8小节换一个音|第16小节转调|篇幅32到40小节|篇幅至少32小节"
    "|篇幅32小节以内|12 小节布鲁斯|写一首曲子。左手持续4小节|32-40 bars|an eight-bar theme|Open with 4 bars"
    "|1,200 bars|其中一段8小节",
}


@pytest.mark.parametrize(("words", "length"), [(each, n) for n in LENGTHS for each in LENGTHS[n].split("|")])
def test_lengths(words, length):
    found = read(f"{words}。")
    assert (found.bars, found.bars_approximate) == length


OPENINGS = {
    (
        4,
        "accompaniment",
        None,
    ): "开头4小节先建立伴奏，旋律再以弱起进入|前四小节只有伴奏|先用4小节铺陈伴奏音型，随后旋律弱起"
    "|以4小节伴奏开场|4小节前奏，只弹伴奏|引子：４小节伴奏|伴奏先行4小节后旋律进入"
    "|开篇 4 个小节由钢琴伴奏铺底"
    "|起首4小节伴奏，主段以8小节和声循环展开|开头4小节建立伴奏循环|开头，用4小节确立伴奏"
    "|The first four bars are accompaniment only|Start with a 4-bar vamp|旋律在4小节伴奏之后弱起进入",
    (
        8,
        "alone",
        "flute",
    ): "开头8小节由长笛独奏，随后小提琴加入|前8小节仅长笛，其余声部依次加入|前奏8小节，由长笛单独演奏"
    "|长笛先独自吹8小节|开头8小节长笛独奏主题"
    "|由长笛独奏8小节开场，再逐层叠加|长笛先独奏八小节，其他声部再逐一进入"
    "|开头8小节用长笛引入，其余声部逐个叠入",
    (4, None, None): "前奏4小节|4小节引子|引子4小节后进入8小节循环",
    (None, None, None): "主段建立在8小节的和声循环上|三个声部相隔两小节先后进入|最后4小节渐慢|结束前4小节放慢"
    "|以8小节主题开始|每8小节改变一个音|低音提前2小节进入|从第5小节开始加入旋律",
}


@pytest.mark.parametrize(
    ("words", "opening"), [(each, n) for n in OPENINGS for each in OPENINGS[n].split("|")]
)
def test_openings(words, opening):
    found = read(f"{OPENING}{words}。")
    assert (found.opening_bars, found.opening, found.opening_instrument) == opening
    assert (found.bars, found.dynamics) == (56, None)


DYNAMICS = {
    "p mf p": "力度从p开始，中段推至mf，结尾回落到p|力度：p→mf→p|力度 p-mf-p|力度ｐ—ｍｆ—ｐ"
    "|力度由弱起，中段推到中强，再回到弱"
    "|力度从弱（p）到中强（mf）再回到弱（p）|首尾力度为p，中段mf|中段力度推到mf，开头和结尾保持p"
    "|力度从P渐强至MF后渐弱至P"
    "|力度由p推至mf再回落|以p起。中段推向mf。最后回到p|中段力度mf，开头p，结尾p"
    "|力度p起、mf高潮、p收，不要用ff"
    "|旋律弱起进入，力度从p到mf再到p，强调F大调和弦|力度以p（弱）开始，渐强到mf（中强），回到p"
    "|力度：弱起，中段推到中强，结尾回到弱"
    "|Dynamics go from piano to mezzo-forte and back to piano|Start and end p, with mf in the middle",
    "pp mf pp": "力度从极弱到中强再回到极弱|从很弱开始，中段中强，结尾很弱"
    "|力度自 pp 起，中段推至 mf，再收回 pp 并以主和弦长音收束",
    "mp f mp": "力度从中弱推到强，再回到中弱|力度：起始mp，中段f，结尾mp"
    "|力度mp起，中段推至 f，再回到起始力度",
    "p f": "力度从p渐强到f",
    "p": "力度全程保持p",
    "": "中段力度f，结尾p|力度在p到mf之间|力度有起伏|节奏为强、弱、弱|力度先渐强再渐弱|力度从p到f再渐弱"
    "|中段推到f"
    "|f小调，旋律弱起",
}


@pytest.mark.parametrize(("words", "plan"), [(each, n) for n in DYNAMICS for each in DYNAMICS[n].split("|")])
def test_dynamics(words, plan):
    assert read(f"{OPENING}{words}。").dynamics == (tuple(plan.split()) or None)


@pytest.mark.parametrize(
    ("words", "banned"),
    [
        ("不要使用装饰音符号，所有音符逐一写出", True),
        ("不使用任何装饰记号", True),
        ("禁止颤音、波音等装饰音", True),
        ("装饰音一律写成实际音符", True),
        ("不使用颤音、波音、回音等记号", True),
        ("请勿使用修饰音符号", True),
        ("别用装饰音", True),
        ("全曲无装饰音", True),
        ("不要忘记加装饰音", None),
        ("不要过多使用装饰音", None),
        ("可以不用装饰音", None),
        ("两个声部分别加入装饰音", None),
        ("别出心裁地使用装饰音", None),
        ("无伴奏段落多用装饰音", None),
        ("Do not forget ornaments", None),
        ("可以使用装饰音", False),
        ("各乐器围绕同一旋律加花装饰", None),
        ("Each instrument ornamenting the same skeleton", None),
    ],
)
def test_ornaments(words, banned):
    assert read(f"{OPENING}{words}。").no_ornaments is banned


@pytest.mark.parametrize(
    ("words", "names", "source"),
    [
        ("编制为长笛、单簧管和大提琴，共3个声部", "flute, clarinet, cello", "brief"),
        ("编制：长笛，单簧管，大提琴，长笛主奏", "flute, clarinet, cello", "brief"),
        ("编制为三重奏（长笛、单簧管、大提琴）共三个声部", "flute, clarinet, cello", "brief"),
        ("编制为一架钢琴（左手和右手），共3个声部", "piano", "brief"),
        ("编制为长笛、某种古乐器和大提琴，共3个声部", "fiddle, flute, cello", "tag"),
        ("开头4小节由长笛单独演奏", "fiddle, flute, cello", "tag"),
    ],
)
def test_instruments_come_from_the_brief_or_else_the_tag(words, names, source):
    found = read(f"{OPENING}{words}。")
    assert (found.instruments, found.sources["instruments"]) == (tuple(named_in(names)), source)


@pytest.mark.parametrize("row", [{"lang": "en"}, {"voices": 2}, {"tag": "未知风格"}])
def test_nothing_is_inferred_for_a_row_unlike_its_style(row):
    assert set(read("写一首曲子。", **row).sources) == {"bpm", "meter", "voices"}


def test_a_brief_that_clearly_differs_from_its_row_decides():
    task = spec("创作一首90 BPM、四三拍的舞曲，共两个声部。")
    found = constraints_of(task)
    assert (found.bpm, found.meter, found.voices, found.sources["bpm"]) == (90, "3/4", 2, "brief")
    assert disagreements(task)[0] == Disagreement("bpm", 129, (90,))


@pytest.mark.parametrize(
    "brief",
    [
        "90 BPM或100 BPM，3/4拍或6/8拍。",
        "中段减为两个声部，以1/8音符为主。其余两个声部休止。中段速度放慢到90 BPM。",
        "Thin the middle to two voices. The coda is in 2 voices. Slow to 60 BPM for a bar of 2/4.",
    ],
)
def test_the_row_stands_against_an_unclear_or_passing_mention(brief):
    found = read(brief)
    assert (found.bpm, found.meter, found.voices) == (129, "4/4", 3)


WORDS = "篇幅|约|小节|0|8|十|百|两|声部|开头|力度|p|f|弱|(|)|，|。|降|b|大调|编制为|钢琴| bars|Texture:"
WORDS += "| |\n|/|BPM|first|小节数"


@given(st.lists(st.sampled_from(WORDS.split("|")) | st.text(max_size=2), max_size=40).map("".join))
def test_any_text_gives_constraints_whose_values_all_have_a_source(brief):
    found = read(brief, meter=brief[:4], tag=brief[4:9])
    assert set(found.sources) == set(found.model_dump(exclude_none=True)) - {"sources"}
