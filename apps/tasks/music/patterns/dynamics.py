"""The plan of the dynamics, from letters or words."""

import re

from apps.tasks.music.patterns.header import KEY
from apps.tasks.music.patterns.wording import clause_round, sentences

LEVELS = ("ppp", "pp", "p", "mp", "mf", "f", "ff", "fff")
_WORDS = {
    **dict.fromkeys(["极弱", "很弱", "甚弱", "非常弱", "极轻", "pianissimo"], "pp"),
    **dict.fromkeys(["中弱", "mezzopiano"], "mp"),
    **dict.fromkeys(["中强", "mezzoforte"], "mf"),
    **dict.fromkeys(["极强", "很强", "甚强", "非常强", "fortissimo"], "ff"),
    **dict.fromkeys(["弱", "piano"], "p"),
    **dict.fromkeys(["强", "forte"], "f"),
}
_LETTERS = r"(?<![a-z&'])(?:p{1,3}|m[pf]|f{1,3})(?![a-z#\d]| ?调)"
_LEVEL = re.compile(
    rf"(?P<letters>{_LETTERS})|(?:[极很甚中]|非常)[强弱]|极轻"
    r"|(?<![渐增加减变转最较稍更略偏微柔坚强弱])(?:强|(?<=[从由自度:])弱|(?<=度以)弱"
    r"|弱(?!起))(?![强弱拍调烈度化于]|音器)"
    r"|\b(?:mezzo[- ]?(?:piano|forte)|pianissimo|fortissimo|forte)\b"
    r"|(?:(?<=\bat )|(?<=\bto )|(?<=\bfrom )|(?<=start )|(?<=starts )|(?<=: ))piano\b",
    re.I,
)
# "弱(p)" and "p(弱)" are one level, and the letters say which.
_GLOSS = re.compile(rf"[极很甚中]?[强弱]奏? ?\( ?({_LETTERS}) ?\)|({_LETTERS}) ?\([^(),]{{1,14}}\)", re.I)
_TOPIC = re.compile(r"力度|强弱|动态|音量|dynamic", re.I)
_RULED_OUT = re.compile(r"不要|不得|不用|避免|禁止|超过|\b(?:no|not|never|avoid)\b", re.I)
_RANGE = re.compile(r"范围|之间|区间|\b(?:between|range)", re.I)
_STEADY = re.compile(r"全程|始终|全曲|通篇|throughout", re.I)
_RETURNS = re.compile(r"回[到落归至]|[收落退降]回|\b(?:back|returns?)\b", re.I)
_FADES = re.compile(r"渐弱|减弱|淡出|\b(?:fade|dies?|diminuendo)", re.I)
_BOTH_ENDS = re.compile(
    r"首尾|头尾|两[端头]|起止|(?:开[头始]|起始?)[和与及、](?:结[尾束]|收尾?)"
    r"|\b(?:start|begin|open)\w* and (?:end|clos)",
    re.I,
)
_PLACES = [
    re.compile(place, re.I)
    for place in (
        r"开[头始篇]|起|\b(?:start|begin|open)",
        r"中[段间部]|高潮|middle|climax",
        r"[结收]尾|结束|最后|\b(?:end|clos)",
    )
]


def plan(text: str) -> tuple[str, ...] | None:
    text = _GLOSS.sub(lambda found: f" {found[1] or found[2]} ", KEY.sub(" ", text))
    marks = [mark for sentence in sentences(text) for mark in _marks(sentence)]
    levels = [mark[0].lower() if mark["letters"] else _WORDS.get(_joined(mark[0]), "") for mark in marks]
    if not levels or not all(levels):
        return None
    clauses = [" ".join(clause_round(mark)) for mark in marks]
    if len(levels) == 1:
        return (levels[0],) if _STEADY.search(clauses[0]) and _TOPIC.search(marks[0].string) else None
    if len(levels) == 2:
        return _from_two(levels, marks)
    places = [[n for n, place in enumerate(_PLACES) if place.search(clause)] for clause in clauses]
    if sorted(places) == [[0], [1], [2]]:
        levels = [level for _, level in sorted(zip(places, levels, strict=True))]
    return tuple(level for n, level in enumerate(levels) if not n or level != levels[n - 1])


def _joined(words: str) -> str:
    return re.sub("[- ]", "", words.lower())


def _marks(sentence: str) -> list[re.Match[str]]:
    marks = [mark for mark in _LEVEL.finditer(sentence) if not _RULED_OUT.search(clause_round(mark)[0])]
    if _TOPIC.search(sentence):
        return marks
    # Away from talk of dynamics, F is a note, a piano is an instrument, and 强 and 弱 may be beats.
    plain = [
        mark
        for mark in marks
        if (mark[0].islower() if mark["letters"] else mark[0] not in ("强", "弱", "piano"))
    ]
    if len(marks) >= 3 and not re.search("节[奏拍]|[拍重][子音]|律动", sentence):
        return [mark for mark in marks if mark in plain or not mark["letters"]]
    return plain


def _from_two(levels: list[str], marks: list[re.Match[str]]) -> tuple[str, ...] | None:
    first, second = levels
    if first == second:
        return None
    for mark, ends, middle in ((marks[0], first, second), (marks[1], second, first)):
        before, after = clause_round(mark)
        if _BOTH_ENDS.search(_LEVEL.split(before)[-1]) or _BOTH_ENDS.search(after[:12]):
            return ends, middle, ends
    if _PLACES[1].search(clause_round(marks[0])[0]):  # the start is not given
        return None
    rest = marks[1].string[marks[1].end() :]
    if _RETURNS.search(rest) and not re.search(r"回[到落归至]{1,2}主|to the (?:tonic|home)", rest):
        return first, second, first
    return None if _FADES.search(rest) or _RANGE.search(marks[0].string) else (first, second)
