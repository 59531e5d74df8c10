import json
from pathlib import Path

import pytest

from apps.lab.explaining import patches, rule_code, runners

OUTPUTS = Path(__file__).parents[1] / "grading" / "runner_output"
PYTEST = {"failed": [f"test_toy.py::test_fails[{n}]" for n in range(3)], "error": ["test_toy.py::test_errs"]}
GO = {"failed": ["TestTable", "TestTable/two"], "skipped": ["TestSkips"]}


def toy(file, between):
    names = {"failed": ["fails"], "skipped": ["skips", "later"], "passed": ["a", "b", "c"]}
    return {outcome: [file + between + name for name in found] for outcome, found in names.items()}


EXPECTED = {
    "cargo": {"failed": ["fails"], "skipped": ["later"], "passed": ["a", "b", "src/lib.rs - one (line 1)"]},
    "go-json": {**GO, "failed": GO["failed"][::-1], "passed": ["TestPasses", "TestTable/one"]},
    "go-plain": {"failed": GO["failed"]},
    "go-verbose": {**GO, "passed": ["TestPasses", "TestTable/one", "TestOther"]},
    "jest": toy("toy.test.js", " > "),
    "jest-colour": toy("toy.test.js", " > "),
    "jest-broken-file": {"error": ["broken.test.js"]},
    "mocha": {"failed": ["fails"], "skipped": ["x", "y"], "passed": ["a", "b", "c"]},
    "mocha-colour": {"failed": ["fails"]},
    "pytest": PYTEST,
    "pytest-quiet-colour": PYTEST,
    "unittest": {"failed": ["test_toy.Toy.test_fails"], "error": ["test_toy.Toy.test_errs"]},
    "unittest-passing": {"passed": ["test_toy.Toy.test_a"]},
    "vitest": toy("toy.test.mjs", " > "),
    "vitest-colour": toy("toy.test.mjs", " > "),
    "vitest-broken-file": {"error": ["broken.test.mjs"]},
}


def named(cases):
    return [(case.outcome, case.name) for case in cases]


@pytest.mark.parametrize("path", sorted(OUTPUTS.iterdir()), ids=lambda path: path.stem)
def test_real_output_gives_its_tests_with_failures_first(path):
    expected = [(outcome, name) for outcome, names in EXPECTED.get(path.stem, {}).items() for name in names]
    assert named(runners.from_output(path.read_text())) == expected


def test_a_verbose_pytest_run_names_each_test_once():
    output = """\
a.py::T::test_x[one - two] PASSED                     [ 25%]
a.py::test_y SKIPPED (no gpu)                         [ 50%]
a.py::test_z[a b] FAILED                              [ 75%]
[gw0] [100%] PASSED a.py::test_w
ERROR some message of a logger
FAILED a.py::test_z[a b] - assert [1] == [2]
"""
    assert [(case.outcome, case.name, case.detail) for case in runners.from_output(output)] == [
        ("failed", "a.py::test_z[a b]", "assert [1] == [2]"),
        ("skipped", "a.py::test_y", "no gpu"),
        ("passed", "a.py::T::test_x[one - two]", ""),
        ("passed", "a.py::test_w", ""),
    ]


def test_suites_are_part_of_a_name():
    jest = (
        "FAIL a.js\n  sum\n    ✓ adds\n    ✕ carries (3 ms)\n  ✓ adds\n  ● sum \u203a carries\nTest Suites: 1"
    )
    assert named(runners.from_output(jest)) == [
        ("failed", "a.js > sum > carries"),
        ("passed", "a.js > sum > adds"),
        ("passed", "a.js > adds"),
    ]


def test_a_report_gives_traces_and_numbers_repeated_names():
    tests = [{"name": "a", "status": "passed"}, {"name": "a", "status": "failed", "trace": "why\ud800"}]
    cases = runners.from_ctrf(json.dumps({"results": {"tests": tests}}).encode())
    assert [(case.name, case.detail) for case in cases] == [("a (2)", "why?"), ("a", "")]
    assert runners.from_ctrf(b'{"results": {"tests": [1]}}') == runners.from_ctrf(b"\xff") == []


def test_a_patch_is_split_by_file_whatever_its_lines_look_like():
    patch = """\
diff --git a/q.sql b/q.sql
--- a/q.sql
+++ b/q.sql
@@ -1,2 +1 @@
--- a comment

--- a/gone.txt
+++ /dev/null
@@ -1 +0,0 @@
-x
diff --git "a/\\344\\270\\255.bin" "b/\\344\\270\\255.bin"
new file mode 100644
GIT binary patch
"""
    files = patches.as_changes(patch)["files"]
    assert [(file["path"], file["status"], file["removed"], file["note"]) for file in files] == [
        ("q.sql", "modified", 1, ""),
        ("gone.txt", "deleted", 1, ""),
        ("中.bin", "added", 0, "Binary file"),
    ]


def test_code_that_does_not_parse_is_shown_around_its_error():
    lines = rule_code.excerpt("", "def check(:\n    pass", "check", 'File "/tmp/check.py", line 3')
    assert [line.text for line in lines if line.in_traceback] == ["def check(:"]
