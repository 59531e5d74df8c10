"""The decorations and quoted texts that are music, and no message to whoever reads the tune."""

import re

_DYNAMICS = r"p{1,4}|f{1,4}|m[pf]|s?f[pz]|sff?z?|rfz"
_DECORATION = re.compile(
    rf"""{_DYNAMICS}|[0-5>+^]|(?:crescendo|diminuendo|decrescendo|cresc|dim|[<>]|trill|glissando|8v[ab])[()]?
    |(?:lower|upper)?mordent|pralltriller|roll|(?:inverted)?(?:turnx?|fermata)|arpeggio|slide|trem[1-4]|/{{1,3}}
    |accent|emphasis|tenuto|staccato|marcato|wedge|plus|snap|(?:up|down)bow|open|thumb|breath|ped(?:-up)?
    |segno|coda|fine|da(?:capo|coda)|D\.[CS]\.(?:al(?:fine|coda))?|(?:short|medium|long)phrase""",
    re.VERBOSE,
)
_ROOT = r"[A-G][#b♯♭]?"
_CHORD = (
    rf"{_ROOT}(?>maj|Maj|min|dim|aug|m|M|[-+°øoΔ])?+"
    r"(?:\(?(?:maj|Maj|M|sus|add|[#b♯♭+-])?(?:1[13]|[245679]|/9)\)?|sus|alt){0,4}"
    rf"(?:/[A-Ga-g][#b♯♭]?)?"
)
_TERMS = (
    r"cresc(?:endo)?|decresc(?:endo)?|dim(?:inuendo)?|rit(?:ardando)?|rall(?:entando)?|accel(?:erando)?"
    r"|a tempo|pizz|arco|legato|staccato|[Ff]ine|D\.[CS]\.(?: al (?:[Ff]ine|[Cc]oda))?"
)
_QUOTED = re.compile(rf"[\^_]?(?:{_CHORD}(?: ?\({_CHORD}\))?|N\.C\.|(?:{_DYNAMICS}|{_TERMS})\.?)")


def is_music(mark: str) -> bool:
    """`mark` has its ! signs or its quotes."""
    return bool((_QUOTED if mark[0] == '"' else _DECORATION).fullmatch(mark[1:-1]))
