"""Debian 12's Python 3.11.2 misplaces a match when `(?:...)*+` fails part of the way into a repeat.

`(?>...)*+` means the same, and is right there too. Tests on a newer Python could not tell them apart.
"""

import re

from tests.support.needs import ROOT

BRACKET = re.compile(
    r"\\.|\[\^?(?:\\.|[^\]])+\]|(?P<open>\((?:\?.)?)|(?P<close>\)(?:(?:[*+?]|\{+[0-9,]+\}+)\+)?)"
)


def has_a_plain_possessive_group(line):
    opened = []
    for bracket in BRACKET.finditer(line):
        if bracket["open"]:
            opened.append(bracket["open"])
        elif bracket["close"] and opened and opened.pop() != "(?>" and bracket["close"] != ")":
            return True
    return False


def test_every_possessive_group_is_atomic():
    assert has_a_plain_possessive_group(r"[0-9]++(?:[,-][0-9]++)*+")
    assert has_a_plain_possessive_group(r"(?>a(?:\(b){{0,5}}+)*+")
    assert not has_a_plain_possessive_group(r"(?>[,(](?:a|b))*+")
    files = [*ROOT.glob("apps/**/*.py"), *ROOT.glob("mimo_site/**/*.py")]
    lines = [line for file in files for line in file.read_text().splitlines() if ")" in line and "+" in line]
    assert list(filter(has_a_plain_possessive_group, lines)) == []
