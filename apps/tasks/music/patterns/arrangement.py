"""Instruments, texture and the ban on ornaments."""

import re

from apps.tasks.music.instruments import named_in

_SCORED_FOR = [
    re.compile(pattern, re.I)
    for pattern in (
        r"\b(?:(?:scored|written|arranged) for|instrument(?:s|ation)?:) ([^.;:\n]{1,200})",
        r"(?:编制|配器|编配|乐器(?=[:为是]|[使采选]用|包[括含]))"
        r"(?:[:为是 ]|[使采选]?用|包[括含]){0,3}([^。;\n]{1,200})",
        r"^[^。\n]{0,200}?[由用]([^,。;\n]{1,60}?)(?:演奏|合奏)",
        r"为([^,。;\n]{1,60}?)(?:而[作写]|创作|谱写|写)",
        r"\bfor ([^.;:\n]{1,120}?,? in \w+ voices?)",
    )
]
_VOICE_COUNT = re.compile(r"\bin \w+ voices?\b|[,(]? ?(?:[一总]?共[计有]?|分为?)? ?\d+ ?个? ?声部")
_BRACKETS = re.compile(r"\(([^()]*)\)")
_AND = re.compile(r"[、+/]|以及|[与及]|和(?![声弦])|加上?|\b(?:and|with|plus)\b")
_TEXTURE = re.compile(r"\bTexture ?: ?([ -~]{1,300}?)(?:\.(?!\d)|$)", re.I | re.M)
_ORNAMENT = r"(?:[装修]饰(?:性?[音记符]|奏)|[颤波回倚]音等(?:记号|符号)|ornament)"
# After these, "not" asks for ornaments or for moderation.
_NO_BAN = r"(?!省略|忘|遗漏|吝|过[多度分于]|太多|滥用| (?:forget|omit|overuse|overdo|too|excessive)\b)"
_BANNED = re.compile(
    r"(?:(?<!可以)不(?:要|得|可|能|准|许|允许|应|使?用|加|写|含|带)|勿|禁[止用]|严禁|避免"
    r"|(?<![特分个区类级])别(?=使?用|[加写带])|无(?=[需须任]|[装修]饰))"
    rf"{_NO_BAN}[^,。;\n]{{0,16}}{_ORNAMENT}"
    rf"|\b(?:no|without|avoid|never|not|don't)\b{_NO_BAN}(?: [\w,]+){{0,4}} {_ORNAMENT}"
    rf"|{_ORNAMENT}[^。;.\n]{{0,16}}?(?:写出|写成|写实|展开|禁[止用]|不[要得可]?使?用|不允许"
    r"|written out|not allowed|forbidden)",
    re.I,
)
_ALLOWED = re.compile(
    rf"(?:可以?|允许)(?:适当|自由)?(?:使?用|加入?)?{_ORNAMENT}"
    rf"|{_ORNAMENT}[\w ]{{0,10}} are (?:allowed|welcome|fine)",
    re.I,
)


def instruments(text: str) -> tuple[str, ...] | None:
    for pattern in _SCORED_FOR:
        if (found := pattern.search(text)) and (names := _listed(_VOICE_COUNT.split(found[1])[0])):
            return names
    return None


def _listed(words: str) -> tuple[str, ...]:
    """Nothing if an item is no instrument that we know: half a list would pass for the whole."""
    spelled_out = [inner for inner in _BRACKETS.findall(words) if len(named_in(inner)) > 1]
    outer = _BRACKETS.sub(" ", words)
    if spelled_out and len(named_in(outer)) <= 1:
        outer = spelled_out[0]
    clauses = [clause for clause in outer.split(",") if clause.strip()]
    while clauses and set(named_in(clauses[-1])) <= set(named_in(",".join(clauses[:-1]))):
        clauses.pop()
    items = [item for clause in clauses for item in _AND.split(clause) if item.strip()]
    return tuple(named_in(",".join(clauses))) if all(map(named_in, items)) else ()


def texture(text: str) -> str | None:
    found = _TEXTURE.search(text)
    return found[1].strip() or None if found else None


def no_ornaments(text: str) -> bool | None:
    return True if _BANNED.search(text) else False if _ALLOWED.search(text) else None
