"""Runners that give a test's whole name on one line."""

import re
from collections.abc import Iterable, Iterator

from .cases import ERROR, FAILED, PASSED, SKIPPED, Case, merged

_PYTEST_WORDS = {
    "PASSED": PASSED,
    "XPASS": PASSED,
    "FAILED": FAILED,
    "ERROR": ERROR,
    "SKIPPED": SKIPPED,
    "XFAIL": SKIPPED,
}
_WORD = f"(?P<word>{'|'.join(_PYTEST_WORDS)})"
_NODE = r"(?P<name>[^\s:]++(?:::[^\s\[]++)?(?:\[.*?\])?)"
_PYTEST_RUNNING = re.compile(
    rf"{_NODE}(?: <- \S++)? {_WORD}(?: \((?P<detail>.*)\))?(?: ++\[[ 0-9%/]++\])? *+"
)
_PYTEST_SUMMARY = re.compile(
    rf"(?:\[gw[0-9]++\] (?:\[[ 0-9%]++\] )?)?{_WORD} {_NODE}(?: - (?P<detail>.*))? *+"
)


def pytest(lines: list[str]) -> Iterable[Case]:
    matches = (_PYTEST_SUMMARY.fullmatch(line) or _PYTEST_RUNNING.fullmatch(line) for line in lines)
    return merged(
        Case(match["name"], _PYTEST_WORDS[match["word"]], match["detail"] or "")
        for match in matches
        if match and ("::" in match["name"] or match["name"].endswith(".py"))
    )


_UNITTEST_NAME = re.compile(r"(?:(FAIL|ERROR|UNEXPECTED SUCCESS): )?(\w++) \(([\w.]++)\)")
_UNITTEST_END = re.compile(r"(?:^| \.\.\. )(ok|FAIL|ERROR|expected failure|unexpected success|skipped .*)$")
_UNITTEST_WORDS = {"ok": PASSED, "fail": FAILED, "unexpected": FAILED, "error": ERROR}


def unittest(lines: list[str]) -> Iterator[Case]:
    """A docstring or the test's own output can put the outcome on a later line than the name."""
    running = ""
    for line in lines:
        word = ""
        if match := _UNITTEST_NAME.match(line):
            word, method, place = match.groups("")
            running = place if place.endswith(f".{method}") else f"{place}.{method}"
        if not word and running and (end := _UNITTEST_END.search(line)):
            word = end[1]
        if word:
            yield Case(running, _UNITTEST_WORDS.get(word.split()[0].lower(), SKIPPED))
            running = ""


_GO = re.compile(r"--- (PASS|FAIL|SKIP): (\S++) \([0-9]++\.[0-9]++s\)")
_CARGO = re.compile(r"test (.+?) \.\.\. (ok|FAILED|ignored)(?:, (.*))?")


def go(lines: list[str]) -> Iterator[Case]:
    for match in filter(None, map(_GO.search, lines)):
        yield Case(match[2], {"PASS": PASSED, "FAIL": FAILED, "SKIP": SKIPPED}[match[1]])


def cargo(lines: list[str]) -> Iterator[Case]:
    for match in filter(None, map(_CARGO.fullmatch, lines)):
        yield Case(match[1], {"ok": PASSED, "FAILED": FAILED, "ignored": SKIPPED}[match[2]], match[3] or "")
