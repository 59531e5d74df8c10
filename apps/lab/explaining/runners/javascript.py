"""Runners that print a tree of suites, and name the failures again at the end."""

import re
from collections.abc import Iterable, Iterator

from .cases import ERROR, FAILED, PASSED, SKIPPED, Case, merged

MARKS = {
    **dict.fromkeys("✓✔√", PASSED),
    **dict.fromkeys("✕×✗", FAILED),
    **dict.fromkeys("○✎↓□-", SKIPPED),
}
DEEPEST = 12
_MARKED = re.compile(rf" ++([{''.join(MARKS)}]|[0-9]++\)) (.+)")
_TIME = re.compile(r" \(?[0-9.]{1,12} ?m?s\)?$")


class _Tree:
    """The headings above a line, known by their indentation."""

    def __init__(self) -> None:
        self.headings: list[tuple[int, str]] = []

    def path(self, line: str, title: str) -> list[str]:
        depth = len(line) - len(line.lstrip())
        self.headings = [heading for heading in self.headings if heading[0] < depth]
        return [*(name for _, name in self.headings), _TIME.sub("", title)]

    def enter(self, line: str, title: str) -> None:
        if len(self.path(line, title)) <= DEEPEST:
            self.headings.append((len(line) - len(line.lstrip()), title))


def jest(lines: list[str]) -> Iterable[Case]:
    return merged(_jest(lines))


def _jest(lines: list[str]) -> Iterator[Case]:
    file, tree, listing = "", _Tree(), False
    for line in lines:
        if start := re.match(r" ?(?:PASS|FAIL) ++(?:\./)?(.+)", line):
            file, tree, listing = _TIME.sub("", start[1]), _Tree(), True
        elif line.startswith("  ● "):
            title, listing = line[4:].strip(), False
            if title == "Test suite failed to run":
                yield Case(file, ERROR, title)
            elif title != "Console":
                yield Case(" > ".join([file, *title.split(" \u203a ")]), FAILED)
        elif listing and (marked := _MARKED.fullmatch(line)) and marked[1] in MARKS:
            outcome = MARKS[marked[1]]
            title = re.sub("^(?:skipped|todo) ", "", marked[2]) if outcome == SKIPPED else marked[2]
            yield Case(" > ".join([file, *tree.path(line, title)]), outcome)
        elif listing and line.startswith("  "):
            tree.enter(line, line.strip())


_VITEST_GROUP = re.compile(r" ++[✓\u276f↓] (.+?) \([0-9]++(?: tests?[^)]*+)?\).*")


def vitest(lines: list[str]) -> Iterable[Case]:
    return merged(_vitest(lines))


def _vitest(lines: list[str]) -> Iterator[Case]:
    tree, listing, listed = _Tree(), True, []
    failures = []
    for line in lines:
        if line.startswith(("⎯", " RUN ")):
            tree, listing = _Tree(), line.startswith(" RUN ")
        elif line.startswith(" FAIL  "):
            name, broken, _ = line[7:].partition(" [ ")
            failures.append(Case(name, ERROR if broken else FAILED))
        elif listing and (group := _VITEST_GROUP.fullmatch(line)):
            tree.enter(line, group[1])
        elif listing and (marked := _MARKED.fullmatch(line)) and marked[1] in MARKS and marked[1] != "-":
            listed.append(Case(" > ".join(tree.path(line, marked[2])), MARKS[marked[1]]))
    # The list can leave a failure's suites out, where the summary has its whole name.
    yield from failures
    yield from (case for case in listed if not (failures and case.is_failure))


def mocha(lines: list[str]) -> Iterator[Case]:
    tree, listing = _Tree(), True
    listed: set[str] = set()
    number, title = "", list[str]()
    for line in lines:
        marked = _MARKED.fullmatch(line)
        if re.match(r"  [0-9]++ passing \(", line):
            listing = False
        elif marked and (listing or marked[1] in "✓✔√"):
            listing = True  # again, if this is a second run
            listed.add(marked[1])
            yield Case(" > ".join(tree.path(line, marked[2])), MARKS.get(marked[1], FAILED))
        elif listing and line.startswith("  "):
            tree.enter(line, line.strip())
        elif not listing:
            if marked and marked[1] not in MARKS and marked[1] not in listed:
                number, title = marked[1], []
            if number:
                title.append(marked[2] if marked and not title else line.strip())
                if line.endswith(":") or len(title) > DEEPEST:
                    yield Case(" > ".join(title).removesuffix(":"), FAILED)
                    number = ""
