"""Counts of bars: the length of the piece, that of its opening, and the many that are neither."""

import re
from collections.abc import Iterator
from typing import Any

from apps.tasks.music.instruments import named_in
from apps.tasks.music.patterns.wording import clause_round, in_first_sentence, sentence_round, with_digits

_COUNT = re.compile(
    r"(?<![\d/])(?<!\d\.)(?!(?<=\d,)\d{3})(?P<count>[1-9]\d{0,3})(?P<or_so> ?个?左右的?| or so)?"
    r"(?: ?个? ?小节|[- ]?(?:bar|measure)s?(?![a-z]))"
    r"|(?:小节总?数量?|number of bars|bar count)[:为是 ]{0,3}(?P<about>大?约|about)? ?"
    r"(?P<labelled>[1-9]\d{0,3})"
    r"(?!\d| ?[-~到至] ?\d)",
    re.I,
)
_ABOUT = (
    r"(?:(?<![简婉隐])大?约莫?|大概|大致|将近|接近|近|差不多|[~≈]"
    r"|\b(?:about|around|roughly|approximately|some))"
)
_FILLER = r"[为是在有: (]{0,3}"
_APPROXIMATE = re.compile(rf"{_ABOUT}(?:控制|共|需要?)?{_FILLER}$", re.I)
_OR_SO = re.compile(r" ?(?:长?左右|上下)(?!手|声部|行)| or so| ?\((?:大?约|左右)\)")
# A place, a period, a range or a bound is no count.
_NO_COUNT_BEFORE = re.compile(
    r"(?:[第每±]|每隔|相隔|间隔|\d ?(?:[-~到至或]|to|or)|至少|最少|最多|至多|少于|多于|超过"
    r"|\b(?:every|each|least|most|than|up to|between \d+ and)) ?$",
    re.I,
)
_NO_COUNT_AFTER = re.compile(r" ?(?:以[上内下]|之?内|[到至] ?\d+ ?小节|apart\b|or (?:more|fewer|less))")
_WHOLE = re.compile(
    r"(?:篇幅|全曲|整曲|整首|全长|总长|曲长|长度|时长|长|共|总计|合计|\b(?:length|total|lasting|lasts))"
    rf"(?:度|计|控制|要求|限定|严格|正好|恰好|应|须|达| of| is| exactly|{_ABOUT}|[为是在有: (]){{0,8}}$",
    re.I,
)
_WHOLE_AFTER = re.compile(r"(?: or so)? (?:long|in (?:all|total|length))\b|(?:左右)?的?(?:篇幅|长度)")
_LOOP = (
    r"循环|反复|和声进行|和弦进行|乐句|主题|(?<![写作谱编来成])一[组句段轮换次]"
    r"|\b(?:loop|cycle|progression|phrase|theme|ostinato)"
)
_SECTION = (
    r"[主中尾A-D乐]段|每[段句]|中间|主体|结尾|结束|收尾|尾声|最后|间奏|副歌"
    r"|\b(?:section|coda|last|final|end|clos)"
)
_OPENS = (
    r"开[头篇场始局首曲]|起[始首头手]|曲首|前奏(?!曲)|引子|序奏|导奏|最初|首先|先[用以由让写有铺独单]|引入|铺垫"
    r"|\b(?:open|begin|start|intro|lead-in)"
)
_PART = re.compile(f"{_LOOP}|{_SECTION}|{_OPENS}|伴奏(?!曲)|\\baccompaniment", re.I)
_PART_AFTER = re.compile(
    rf"(?:左右)?[的为 ]{{0,2}}(?:和声|和弦|自然音阶?|\w+ )?(?:{_LOOP}|{_OPENS}|布鲁斯|蓝调|blues|尾声|后)",
    re.I,
)
_FIRST = re.compile(r"(?:(?<![提之])前|头|先|\bfirst)[面的]? ?$", re.I)
_BEFORE_THE_TUNE = re.compile(r"(?:伴奏|独奏|单独).{0,20}(?:旋律|声部|乐器).{0,8}(?:进入|加入|进来|叠入)")
_TUNE_AFTER = re.compile(r"旋律.{0,6}伴奏.{0,3}后.{0,6}(?:进入|加入|进来)")
_ALONE = re.compile(
    r"独奏|单独|独自|[只仅][有用由让留]?|\b(?:alone|solo|only|by itself|on its own|unaccompanied)", re.I
)
_THEN = re.compile(r"[随然之]?后|再|接着|\bthen\b|\bbefore\b")
_LAYERED = re.compile(r"依次|逐[一个层件步]|陆续|one (?:at a time|by one)")
_ACCOMPANIMENT = re.compile(r"(?<!无)伴奏|\baccompaniment|\bvamp", re.I)


def length(text: str) -> dict[str, Any]:
    """A count that is called the length, or else one that the first sentence or its own clause gives."""
    called, bare = set(), set()
    for found, before, after in _counts(text):
        approximate = found["or_so"] or found["about"] or _APPROXIMATE.search(before) or _OR_SO.match(after)
        value = (int(found["count"] or found["labelled"]), bool(approximate))
        if _is_called_the_length(found, before, after):
            called.add(value)
        elif not (_PART.search(before[-24:]) or _PART_AFTER.match(after) or _FIRST.search(before)):
            by_itself = not (_APPROXIMATE.sub("", before) + _OR_SO.sub("", after).partition("(")[0]).strip()
            if in_first_sentence(found) or (by_itself and not _PART.search(sentence_round(found)[0])):
                bare.add(value)
    values = called or bare
    return dict(zip(("bars", "bars_approximate"), values.pop(), strict=True)) if len(values) == 1 else {}


def opening(text: str) -> dict[str, Any]:
    openings = [each for each in _counts(text) if _opens(*each)]
    if len({found["count"] for found, _, _ in openings}) != 1:
        return {}
    found, before, after = openings[0]
    clause, rest = f"{before} {after}", sentence_round(found)[1]
    # "前奏4小节,由钢琴独奏" says who plays only in its next clause.
    if not (_ALONE.search(clause) or _ACCOMPANIMENT.search(clause) or named_in(clause)):
        clause = f"{before} {','.join(re.split('[,;]', rest)[:2])}"
    players = named_in(_THEN.split(clause)[0])
    alone, layered = _ALONE.search(clause), _LAYERED.search(rest)
    bars = {"opening_bars": int(found["count"])}
    if _ACCOMPANIMENT.search(clause) and not (players and alone and layered):
        return {**bars, "opening": "accompaniment"}
    if alone or (layered and len(players) == 1):
        return {**bars, "opening": "alone", "opening_instrument": players[0] if len(players) == 1 else None}
    return bars


def _counts(text: str) -> Iterator[tuple[re.Match[str], str, str]]:
    for found in _COUNT.finditer(with_digits(text)):
        before, after = clause_round(found)
        if not _NO_COUNT_BEFORE.search(before) and not _NO_COUNT_AFTER.match(after):
            yield found, before, after


def _is_called_the_length(found: re.Match[str], before: str, after: str) -> bool:
    named = _WHOLE.search(before)
    if _PART.search(re.split("[、。]", before)[-1][-24:]) and not (
        named and named[0].startswith(("全", "总", "整"))
    ):
        return False
    if named and named[0].startswith("篇幅"):
        return True
    if not before.partition("共")[0].strip() and named and _PART.search(sentence_round(found)[0][-16:]):
        return in_first_sentence(found)  # "前奏由钢琴独奏,共4小节"
    return bool(named or found["labelled"] or _WHOLE_AFTER.match(after)) and not _PART_AFTER.match(after)


def _opens(found: re.Match[str], before: str, after: str) -> bool:
    clause = f"{before} {after[:40]}"
    if not found["count"] or _is_called_the_length(found, before, after):
        return False
    counted = f"{before} {_THEN.split(after[:40])[0]}"
    is_loop = re.search(_LOOP, counted, re.I) and not (
        _ACCOMPANIMENT.search(counted) or _ALONE.search(counted)
    )
    if is_loop or re.search(_SECTION, before, re.I):
        return False
    earlier, later = sentence_round(found)
    if _FIRST.search(before) or re.search(_OPENS, before, re.I) or re.search(_OPENS, after[:16], re.I):
        return True
    if re.search(f"{_SECTION}|{_LOOP}", earlier, re.I) or (
        in_first_sentence(found) and not _PART.search(clause)
    ):
        return False
    tune_waits = _BEFORE_THE_TUNE.search(before + later) or _TUNE_AFTER.search(before + later)
    return bool(re.search(_OPENS, earlier[-24:], re.I) or tune_waits)
