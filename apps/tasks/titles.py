"""A one-line title from a brief. The dataset has none."""

import re
from collections.abc import Iterator

MAX_LENGTH = 140
_LOOKED_AT = 6000

_GENERIC = re.compile(
    r"(?:(?:the |task |issue |problem |bug |feature )?(?:problem|statement|description|summary|overview|task"
    r"|issue|title|background|context|report|request|goal|objective|requirements?|details|instructions?)"
    r"|bug|feature|question|motivation|introduction|(?:describe|what is) (?:the|your) [\w' ]{1,40}"
    r"|is your feature request related to a problem.*|what happened|(?:steps |how )?to reproduce"
    r"|(?:expected|actual|current) (?:behaviou?r|results?)|(?:hi|hello|hey)(?: \w+)?"
    r"|(?:问题|任务|需求|功能)?(?:描述|说明|背景|概述|陈述|目标)|问题|任务|需求|标题|你好|您好)",
    re.IGNORECASE,
)
_LABEL = re.compile(r"([^:：]{1,30})(?:: |：)\s*(.+)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_MARKER = re.compile(r"(?:#{1,6}\s+|#{2,6}|>\s*|[-*+]\s+|\d{1,2}[.)]\s+)*")
_INLINE = re.compile(
    r"`+([^`]+)`+|!\[[^\]]*\]\([^)]*\)|\[([^\]]+)\]\([^)]*\)|\*\*(\S[^*]*)\*\*"
    r"|</?(?:p|b|h\d|br|img|details|summary|issue|pr_description)\b[^>]*>"
)
_SENTENCE_END = re.compile(r"[。！？]|(?<=[^\s.]{2})[.!?](?= [A-Z`\"])")
_ABBREVIATION = re.compile(r"\b(?:Inc|Ltd|Co|Corp|No|Mr|Mrs|Ms|Dr|St|vs|etc)$")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_MUSIC = re.compile(r"Compose an? (.+?, \d+ BPM[^,]*, \d+/\d+)|创作一首(.+?)[，。]")


def from_brief(brief: str) -> str:
    """The first heading or sentence that says something; empty if there is none."""
    for line in _prose(brief[:_LOOKED_AT]):
        is_heading = line.startswith("#")
        text = _INLINE.sub(lambda found: found[1] or found[2] or found[3] or "", _MARKER.sub("", line, 1))
        text = _tidy(text).rstrip("# ") if is_heading and text.endswith(" #") else _tidy(text)
        if (label := _LABEL.match(text)) and _GENERIC.fullmatch(label[1]):
            text = label[2]
        if re.search(r"[^\W\d_]", text) and not _GENERIC.fullmatch(text.strip("*_:：.,，!！?？ ")):
            return shorten(text if is_heading else _first_sentence(text))
    return ""


def from_music_brief(brief: str) -> str:
    """Style, key, tempo and meter, which are what tell these briefs apart."""
    if found := _MUSIC.match(brief[:_LOOKED_AT]):
        text = found[1] or found[2]
        return shorten(text[0].upper() + text[1:])
    return from_brief(brief)


def below_title(brief: str, title: str) -> str:
    """The brief without its first line, if that is a heading which says exactly what the title does."""
    first, _, rest = brief.lstrip().partition("\n")
    is_title = first.startswith("#") and first.lstrip("#").strip().replace("`", "") == title
    return rest if is_title and rest.strip() else brief


def shorten(text: str) -> str:
    text = _tidy(text).rstrip(":：。 ")
    if len(text) <= MAX_LENGTH:
        return text if text.endswith("..") else text.removesuffix(".")
    cut = text[: MAX_LENGTH - 1]
    at = cut.rfind(" ", MAX_LENGTH - 30)
    return (cut[:at] if at > 0 else cut).rstrip(",;，、 ") + "…"


def _tidy(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def _prose(text: str) -> Iterator[str]:
    """The lines outside code blocks, with a sentence that was wrapped joined up again."""
    fenced, held = False, ""
    for line in map(str.strip, _COMMENT.sub("", text.lstrip("\ufeff")).splitlines()):
        if len(held) > 60 and line[:1].islower() and not held.startswith("#") and not line.startswith("http"):
            held += f" {line}"
            continue
        if held:
            yield held
        is_fence = line.startswith(("```", "~~~")) and "```" not in line.lstrip("`")
        fenced ^= is_fence
        held = "" if fenced or is_fence else line
    if held:
        yield held


def _first_sentence(text: str) -> str:
    if len(text) > 100 or not text.isascii():
        for end in _SENTENCE_END.finditer(text):
            sentence = text[: end.start()]
            if len(sentence.encode()) >= 40 and not _ABBREVIATION.search(sentence):
                return sentence + end[0]
    return text
