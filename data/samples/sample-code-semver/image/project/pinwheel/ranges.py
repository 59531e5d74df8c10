import operator
import re

from .versions import Version

TERM = re.compile(r"(>=|<=|>|<|=|\^|~)?(.+)")
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq}


class Range:
    """Alternatives separated by `||`, each a list of bounds that must all hold."""

    def __init__(self, text):
        self.alternatives = [
            [bound for term in alternative.split() for bound in _bounds(term)]
            for alternative in text.split("||")
        ]
        if not all(self.alternatives):
            raise ValueError(f"not a range: {text!r}")

    def __contains__(self, version):
        return any(_allows(bounds, version) for bounds in self.alternatives)


def _allows(bounds, version):
    return all(compare(version, limit) for compare, limit in bounds)


def _bounds(term):
    sign, text = TERM.fullmatch(term).groups("=")
    version = Version.parse(text)
    if sign == "^":
        return [(operator.ge, version), (operator.lt, Version(version.major + 1, 0, 0))]
    if sign == "~":
        return [(operator.ge, version), (operator.lt, Version(version.major, version.minor + 1, 0))]
    return [(COMPARISONS[sign], version)]
