"""How many tests passed, read from a runner's summary. Counts inform; they never decide a reward.

The output is untrusted and can be 50 MB, so every repetition in a pattern is bounded or cannot backtrack.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    passed: int = 0
    failed: int = 0
    errors: int = 0
    skipped: int = 0

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.errors + self.skipped

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.passed + other.passed,
            self.failed + other.failed,
            self.errors + other.errors,
            self.skipped + other.skipped,
        )


def read_counts(output: str) -> Counts | None:
    """The sum of every summary in the output, or None if it has none."""
    text = plain(output)
    found = None
    for reader in (_pytest, _unittest, _jest, _vitest, _mocha, _cargo, _go):
        for counts in reader(text):
            found = counts if found is None else found + counts
    return found


def plain(output: str) -> str:
    """Without colours, and between newlines: patterns begin with one, which is far quicker to find than ^."""
    return "\n" + _ESCAPE.sub("", output).replace("\r\n", "\n").replace("\r", "\n") + "\n"


def read_ctrf(report: bytes) -> Counts | None:
    """The summary of a Common Test Report Format file, or None if it is not one."""
    try:
        summary = json.loads(report)["results"]["summary"]
        numbers = [summary["passed"], summary["failed"]]
        numbers += [summary.get(key, 0) for key in ("other", "skipped", "pending")]
    except (ValueError, KeyError, TypeError, RecursionError):
        return None
    if not all(type(number) is int and 0 <= number < 10**9 for number in numbers):
        return None
    passed, failed, other, skipped, pending = numbers
    return Counts(passed, failed, other, skipped + pending)


_ESCAPE = re.compile(r"\x1b(?:\[[0-?]{0,64}+[ -/]{0,4}+[@-~]|\(B)")
_N = r"[0-9]{1,9}+"
_ITEM = rf"{_N} [a-z-]{{1,20}}+(?> (?:passed|failed|skipped|fail))?+"
_FIELDS = {
    "passed": ("passed", "xpassed", "passing"),
    "failed": ("failed", "failing"),
    "errors": ("error", "errors"),
    "skipped": ("skipped", "xfailed", "todo", "pending", "ignored", "expected fail"),
}
_FIELD_OF = {word: field for field, words in _FIELDS.items() for word in words}


def _tally(items: str) -> Counts:
    """Read a list such as "1 failed, 2 passed, 3 warnings"."""
    fields: Counter[str] = Counter()
    for number, word in re.findall(r"([0-9]+) ([a-z-]+(?: [a-z]+)?)", items):
        if word in _FIELD_OF:
            fields[_FIELD_OF[word]] += int(number)
    return Counts(**fields)


_PYTEST = re.compile(
    rf"\n(?:=++ )?(no tests ran|{_ITEM}(?>, {_ITEM}){{0,12}}+) in {_N}\.{_N}(?:s| seconds)"
    r"(?: \([0-9a-z:, ]{1,30}+\))?(?: =++)?(?=\n)"
)


def _pytest(text: str) -> Iterator[Counts]:
    for match in _PYTEST.finditer(text):
        counts = _tally(match[1])
        # Other tools print lines of the same shape, such as "12 files in 0.3s".
        if counts.total or re.search("no tests ran|deselected|warning", match[1]):
            yield counts


_UNITTEST = re.compile(
    rf"\nRan ({_N}) tests? in {_N}\.{_N}s\n(?:[^\n]{{0,500}}+\n){{1,20}}?"
    r"(?:OK|FAILED|NO TESTS RAN)(?: \(([A-Za-z0-9=, ]{1,200}+)\))?(?=\n)"
)


def _unittest(text: str) -> Iterator[Counts]:
    for match in _UNITTEST.finditer(text):
        said = Counter({word: int(n) for word, n in re.findall(rf"(\w[\w ]*+)=({_N})", match[2] or "")})
        others = Counts(
            failed=said["failures"] + said["unexpected successes"],
            errors=said["errors"],
            skipped=said["skipped"] + said["SKIP"] + said["expected failures"],
        )
        # Each failing subtest is counted, so there can be more failures than tests.
        yield others + Counts(passed=max(0, int(match[1]) - others.total))


_JEST = re.compile(rf"\nTest Suites: ([^\n]{{1,200}}+)\nTests: ++((?>{_ITEM}, ){{0,5}}+{_N} total)")
_VITEST = re.compile(
    r"\n {1,8}+Test Files  ([^\n]{1,200}+)"
    rf"\n {{1,8}}+Tests  (no tests|{_ITEM}(?> \| {_ITEM}){{0,5}}+ \({_N}\))"
    rf"(?:\nType Errors  [^\n]{{1,50}}+)?(?:\n {{1,8}}+Errors  ({_N}) error)?"
)


def _with_broken_files(files: str, tests: str) -> Counts:
    """A file that does not load fails without a failing test. That is an error, as it is in pytest."""
    counts = _tally(tests)
    return counts + Counts(errors=max(0, _tally(files).failed - counts.failed))


def _jest(text: str) -> Iterator[Counts]:
    for match in _JEST.finditer(text):
        yield _with_broken_files(match[1], match[2])


def _vitest(text: str) -> Iterator[Counts]:
    for match in _VITEST.finditer(text):
        yield _with_broken_files(match[1], match[2]) + Counts(errors=int(match[3] or 0))


_MOCHA = re.compile(rf"\n  ({_N} passing \({_N}[a-z]{{1,2}}\)(?:\n  {_N} (?:pending|failing)){{0,2}})(?=\n)")


def _mocha(text: str) -> Iterator[Counts]:
    for match in _MOCHA.finditer(text):
        yield _tally(match[1])


_CARGO = re.compile(rf"\ntest result: (?:ok|FAILED)\. ({_N} passed; {_N} failed; {_N} ignored);")


def _cargo(text: str) -> Iterator[Counts]:
    for match in _CARGO.finditer(text):
        yield _tally(match[1])


# A name with a slash is a subtest, whose result is part of its parent's. The pattern is not tied to the start
# of a line, so it also reads `go test -json` and a result that follows a test's unfinished line.
_GO_RESULT = re.compile(rf"--- (PASS|FAIL|SKIP): [^\s/]{{1,500}}+ \({_N}\.{_N}s\)")
_GO_PACKAGE = re.compile(r"\n(?:ok  |FAIL)\t([^\n]{1,500}+)")


def _go(text: str) -> Iterator[Counts]:
    if "=== RUN " in text:
        results = Counter(match[1] for match in _GO_RESULT.finditer(text))
        if results:
            yield Counts(passed=results["PASS"], failed=results["FAIL"], skipped=results["SKIP"])
    # Without -v the tests that pass are not listed, so the only number known is that none ran.
    elif {match[1].endswith("[no tests to run]") for match in _GO_PACKAGE.finditer(text)} == {True}:
        yield Counts()
