"""Key, tempo, meter and the number of voices."""

import re

from apps.tasks.music.patterns.wording import (
    chinese_number,
    clause_round,
    in_first_sentence,
    sentence_round,
    with_digits,
)

KEY = re.compile(
    r"(?:(?<![提上下])(?P<word>[降升])号? ?|(?<![A-Za-z])(?P<sign>[b#])?)(?P<letter>[A-Ga-g])"
    r"(?P<after>[b#]| [b#](?= ?[大小])| ?[降升]|[- ]?(?i:flat|sharp))?[- ]?"
    r"(?:自然|和声|旋律|(?i:natural|harmonic|melodic) )?(?P<mode>[大小]调|(?i:major|minor)(?![A-Za-z]))"
)
_ELSEWHERE = re.compile(
    r"转|离调|中段|关系|平行|不要|避免|\b(?:modulat|relative|middle|mov|visit|not\b|avoid)", re.I
)
_NOT_A_KEY = re.compile(r" ?(?:chord|triad|arpeggio|seventh|和弦)", re.I)
_TEMPO = re.compile(
    r"(?<![\d.~到至-])(\d{1,3}) ?(?:BPM|beats (?:per|a) minute|拍 ?[/每] ?分)"
    r"|(?:BPM ?[:=为]|每分钟|♩ ?=|速度[:为是]?) ?(\d{2,3})(?!\d| ?[~到至-] ?\d)",
    re.I,
)
_METER = re.compile(r"(?<![\d/:])(\d{1,2}) ?/ ?(2|4|8|16)(?![\d/]| ?(?:音符|note|=|处|of\b))")
_SPOKEN_METER = re.compile(r"([二四八])(?:分之)?(十二|[二三四五六七九])拍")  # the lower number comes first
_VOICES = re.compile(
    r"(?<![\d第~到至-])(\d{1,2})(?: ?个? ?(?:独立的?)?声部|[- ]voices?\b)|声部数量?[:为是]? ?(\d{1,2})"
)
_IN_ALL = re.compile(r"(?:^|[共、(:]|共[有计]|总计|分为?|\b(?:in|for)) ?$")
_FOR_A_WHILE = re.compile(
    r"中[段间部]|开头|结尾|尾声|[减缩收削抽]|其[余他]|放慢|加快|[转变]为|织体"
    r"|\b(?:thin|middle|open|coda|reduc|drop|slow(?:ing)? to|speed(?:ing)? up|texture)",
    re.I,
)


def key(text: str) -> str | None:
    """The home key. Of several, only one in the first sentence can be it."""
    named = [found for found in KEY.finditer(text) if _is_home(found)]
    for among in (named, filter(in_first_sentence, named)):
        if len(keys := set(map(spelled, among))) == 1:
            return keys.pop()
    return None


def spelled(found: re.Match[str]) -> str:
    marks = "".join(found[part] or "" for part in ("word", "sign", "after")).lower()
    accidental = "#" if re.search("[#升]|sharp", marks) else "b" if marks else ""
    mode = "major" if found["mode"].lower() in ("major", "大调") else "minor"
    return f"{found['letter'].upper()}{accidental} {mode}"


def _is_home(found: re.Match[str]) -> bool:
    before, after = clause_round(found)
    if re.fullmatch(r"a m\w+", found[0], re.I) and re.match(r" [a-z]", after):  # as in "a minor tune"
        mid_sentence = re.search(r"(?:[\w,]|[Kk]ey:) $", sentence_round(found)[0])
        if found["letter"] == "a" or not mid_sentence:
            return False
    return not _ELSEWHERE.search(before[-30:]) and not _NOT_A_KEY.match(after)


def tempos(text: str) -> set[int]:
    return {int(found[1] or found[2]) for found in _TEMPO.finditer(text) if _holds_throughout(found)} - {0}


def meters(text: str) -> set[str]:
    written = filter(_holds_throughout, _METER.finditer(text))
    spoken = filter(_holds_throughout, _SPOKEN_METER.finditer(text))
    return {f"{int(found[1])}/{found[2]}" for found in written if int(found[1]) > 1} | {
        f"{chinese_number(found[2])}/{chinese_number(found[1])}" for found in spoken
    }


def voice_counts(text: str) -> set[int]:
    counts = set()
    for found in _VOICES.finditer(with_digits(text)):
        before, after = clause_round(found)
        whole = _IN_ALL.search(before) and (before.strip() or not after.strip())
        if found[2] or (whole and _holds_throughout(found)):
            counts.add(int(found[1] or found[2]))
    return counts - {0}


def _holds_throughout(found: re.Match[str]) -> bool:
    return not _FOR_A_WHILE.search(sentence_round(found)[0])
