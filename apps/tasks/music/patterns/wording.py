"""One spelling of a brief for the patterns to read, and the words round a match."""

import re
import unicodedata

REACH = 200  # characters on each side of a match, so that reading takes linear time

_SPELLINGS = str.maketrans(
    "調節聲約個樂開裝飾編織體強獨長兩漸號記從結極較單進環為總頭後奏隨疊寫許計場動態盡♭♯⁄∕–—−’",
    "调节声约个乐开装饰编织体强独长两渐号记从结极较单进环为总头后奏随叠写许计场动态尽b#//---'",
    "*`\u200b\ufeff\ufe0e\ufe0f",
)
_DIGITS = {"〇": 0, "两": 2, **{digit: value for value, digit in enumerate("零一二三四五六七八九")}}
_CHINESE_COUNT = re.compile(r"[〇零一二两三四五六七八九十百]{1,6}(?= ?个? ?(?:小节|声部|BPM))")
_UNITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split(), 1)}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_WORD = "|".join(_WORDS)
_ENGLISH_COUNT = re.compile(
    rf"(?<!hundred )(?<!hundred and )\b({_WORD})(?:[- ]({_WORD}))?(?=[- ](?:bar|measure|voice|part)s?\b)",
    re.I,
)
_SENTENCE_END = re.compile(r"[。!?\n]|\.(?!\d)")
_CLAUSE_END = re.compile(rf"[,;]|{_SENTENCE_END.pattern}")
_WRAPPED = re.compile(r"(?<=[a-z0-9,、])\n(?=[a-z]|\d+ ?[^\d.)])")


def normalised(brief: str) -> str:
    """Half-width, simplified, without Markdown's emphasis, and with counts in digits."""
    text = unicodedata.normalize("NFKC", brief).translate(_SPELLINGS)
    text = _WRAPPED.sub(" ", "\n".join(" ".join(line.split()) for line in text.splitlines()))
    return _CHINESE_COUNT.sub(lambda found: str(chinese_number(found[0])), text)


def with_digits(text: str) -> str:
    return _ENGLISH_COUNT.sub(
        lambda found: str(sum(_WORDS.get(word.lower(), 0) for word in found.groups() if word)), text
    )


def without_numbered_style(text: str, tag: str) -> str:
    """The numbers in a style's name, such as a twelve-bar blues, are not this piece's."""
    name = normalised(tag).replace(" ", "")
    if not re.search(r"\d", name):
        return text
    return re.sub(r"(?<!\d)" + " ?".join(map(re.escape, name)), "乐曲", text)


def chinese_number(numeral: str) -> int:
    total = digits = 0
    for character in numeral:
        if character in "十百":
            total, digits = total + (digits or 1) * (10 if character == "十" else 100), 0
        else:
            digits = digits * 10 + _DIGITS[character]
    return total + digits * (10 if numeral[-2:-1] == "百" and numeral[-1] != "十" else 1)  # 一百二 is 120


def clause_round(found: re.Match[str]) -> tuple[str, str]:
    return _round(found, _CLAUSE_END)


def sentence_round(found: re.Match[str]) -> tuple[str, str]:
    return _round(found, _SENTENCE_END)


def sentences(text: str) -> list[str]:
    return _SENTENCE_END.split(text)


def in_first_sentence(found: re.Match[str]) -> bool:
    return found.start() < 2 * REACH and not _SENTENCE_END.search(found.string[: found.start()].lstrip())


def _round(found: re.Match[str], end: re.Pattern[str]) -> tuple[str, str]:
    before = found.string[max(0, found.start() - REACH) : found.start()]
    after = found.string[found.end() : found.end() + REACH]
    return end.split(before)[-1], end.split(after, maxsplit=1)[0]
