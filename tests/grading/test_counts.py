"""runner_output/ holds what each runner printed for a few toy tests, with the folder renamed to /testbed.

The versions were pytest 9.2, Python 3.11, jest 30.5, vitest 4.1, mocha 12.0, cargo 1.95 and go 1.26.
"""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.grading.graders.counts import Counts, read_counts, read_ctrf

OUTPUT = {path.stem: path.read_bytes().decode() for path in Path(__file__).parent.glob("runner_output/*.txt")}

EXPECTED = {
    "pytest": Counts(passed=4, failed=3, errors=1, skipped=2),
    "pytest-quiet-colour": Counts(passed=4, failed=3, errors=1, skipped=2),
    "pytest-none-selected": Counts(),
    "unittest": Counts(passed=4, failed=1, errors=1, skipped=2),
    "unittest-passing": Counts(passed=1),
    "unittest-none-selected": Counts(),
    "jest": Counts(passed=3, failed=1, skipped=2),
    "jest-colour": Counts(passed=3, failed=1, skipped=2),
    "jest-broken-file": Counts(errors=1),
    "jest-none-selected": Counts(skipped=6),
    "vitest": Counts(passed=3, failed=1, skipped=2),
    "vitest-colour": Counts(passed=3, failed=1, skipped=2),
    "vitest-broken-file": Counts(errors=1),
    "vitest-stray-error": Counts(passed=1, errors=1, skipped=1),
    "mocha": Counts(passed=3, failed=1, skipped=2),
    "mocha-colour": Counts(passed=3, failed=1, skipped=2),
    "cargo": Counts(passed=3, failed=1, skipped=1),
    "cargo-quiet-colour": Counts(passed=2, skipped=1),
    "go-verbose": Counts(passed=2, failed=1, skipped=1),
    "go-json": Counts(passed=1, failed=1, skipped=1),
    "go-none-selected": Counts(),
    "go-verbose-none-selected": Counts(),
}


@pytest.mark.parametrize("name", EXPECTED)
def test_a_runners_summary_is_read_with_either_line_end(name):
    assert read_counts(OUTPUT[name]) == EXPECTED[name]
    assert read_counts(OUTPUT[name].replace("\n", "\r\n")) == EXPECTED[name]
    assert read_counts(OUTPUT[name].rstrip()) == EXPECTED[name]


@given(st.lists(st.sampled_from(sorted(EXPECTED)), min_size=1, max_size=5))
def test_summaries_are_summed(names):
    assert read_counts("".join(OUTPUT[name] for name in names)) == sum(map(EXPECTED.get, names), Counts())


@pytest.mark.parametrize("name", ["go-plain", "go-plain-passing"])
def test_go_packages_are_not_tests(name):
    assert read_counts(OUTPUT[name]) is None
    assert read_counts(OUTPUT["go-none-selected"] + OUTPUT[name]) is None


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("==== 2 passed, 1 pytest-warnings in 0.12 seconds ====", Counts(passed=2)),
        ("= 1 xpassed, 3 warnings, 2 errors, 1 rerun in 62.10s (0:01:02) =", Counts(passed=1, errors=2)),
        ("2 passed, 7 subtests passed in 0.01s", Counts(passed=2)),
        ("no tests ran in 0.00s", Counts()),
        ("Ran 0 tests in 0.000s\n\nNO TESTS RAN", Counts()),
        ("Ran 1 test in 0.001s\n\nFAILED (failures=3)", Counts(failed=3)),
        ("Ran 2 tests in 0.001s\n\nFAILED (unexpected successes=1)", Counts(passed=1, failed=1)),
        ("Ran 3 tests in 0.001s\nprinted late\n\nOK (SKIP=1)", Counts(passed=2, skipped=1)),
    ],
)
def test_rarer_forms_are_read(output, expected):
    assert read_counts(output) == expected


@pytest.mark.parametrize(
    "output",
    [
        "",
        "bash: pytest: command not found",
        "12 files in 0.3s",
        "E   assert '3 passed in 0.1s' in output",
        "Ran 3 tests in 0.1s\nSegmentation fault",
        "9" * 5000 + " passed in 0.1s",
    ],
    ids=lambda output: output[:20],
)
def test_output_without_a_summary_has_no_counts(output):
    assert read_counts(output) is None


@pytest.mark.parametrize(
    "unit",
    ["=", "1", " ", "\n", "\x1b[", "\x1b[1;", "1 passed, ", "--- PASS: ", "=== RUN ", "Ran 1 test in 0.1s\n"],
)
def test_a_summary_is_found_after_a_flood_that_nearly_matches(unit):
    flood = unit * (500_000 // len(unit))
    assert read_counts(f"{flood}\n1 failed in 0.10s\n") == Counts(failed=1)


def test_the_total_is_of_all_four():
    assert Counts(passed=1, failed=2, errors=4, skipped=8).total == 15


def ctrf(**summary):
    return json.dumps({"results": {"summary": summary}}).encode()


def test_a_ctrf_summary_is_read():
    report = ctrf(tests=31, passed=1, failed=2, other=4, skipped=8, pending=16, start=1, stop=2)
    assert read_ctrf(report) == Counts(passed=1, failed=2, errors=4, skipped=24)


@pytest.mark.parametrize(
    "report",
    [
        b"",
        b"\xff",
        b"[]",
        b"[" * 100_000,
        b'{"results": {"summary": "passed"}}',
        ctrf(passed=1),
        ctrf(passed="a test's name", failed=0),
        ctrf(passed=True, failed=0),
        ctrf(passed=-1, failed=0),
        ctrf(passed=10**30, failed=0),
    ],
    ids=lambda report: repr(report[-36:]),
)
def test_anything_else_is_not_a_ctrf_report(report):
    assert read_ctrf(report) is None
