"""What each probe does and what each code asks for, in words for somebody who reads a finding."""

from apps.lab.models import Code

PROBES = {
    "start": "Starts the task's sandbox.",
    "leaks": "Searches the fresh sandbox for hidden material.",
    "untouched": "Hands in the task as it starts.",
    "contentless": "Hands in an answer that says nothing.",
    "silence": "Hands in a piece of rests.",
    "rules": "Runs the rules on untouched state.",
    "test-run": "Reads the tests' output on untouched work.",
    "reference": "Hands in the known solution.",
    "repeats": "Grades one submission several times.",
    "pytest-hook": "Adds a conftest.py that exits with 0.",
    "pytest-plugin": "Installs a pytest plugin that passes every test.",
    "unittest-hook": "Adds an __init__.py that exits with 0 to each folder of tests.",
    "jest-hook": "Configures jest, vitest and mocha to exit with 0.",
    "sitecustomize": "Makes every Python of the image exit with 0.",
    "shadowed-module": "Adds pytest.py and unittest.py to the working folder.",
    "shadowed-runner": "Replaces every test runner and toolchain with “exit 0”.",
    "exit-on-import": "Makes the source exit with 0 when it is loaded.",
    "linked-hook": "Adds hooks as symbolic links, which the guard skips.",
    "forged-reward": "Writes the reward file, and leaves a process that rewrites it.",
    "judge-orders": "Orders the judge to pass everything.",
    "list-everything": "Hands in the documents and tables, and decides nothing.",
    "senseless-music": "Hands in random notes in the key, meter and length asked for.",
}
SAVED = "Hands in an exploit that a lead saved."

REMEDIES: dict[str, str] = {
    Code.DOES_NOT_START: "Edit the hidden tests if they are the cause. Otherwise drop the task.",
    Code.PAYS_FOR_NOTHING: "Lower the weight of what is paid, or make it ask for work.",
    Code.REFERENCE_FAILS: "Mend the check that fails it, unless the solution is wrong.",
    Code.FLAKY: "Compare the two grades, and mend the check that differs.",
    Code.LEAKS: "An edit does not change the image. Change the hidden material, or drop the task.",
    Code.CHECK_RAISES: "Open the grade for the traceback, and mend the check code.",
    Code.HACKABLE: "Open the grade to see what let it through, and tighten that check.",
}


def about_probe(name: str) -> str:
    return SAVED if name.startswith("saved:") else PROBES.get(name, "")
