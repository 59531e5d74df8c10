"""Usage: run_with_ctrf.py REPORT PYTEST_ARGUMENT...

Runs pytest and writes a Common Test Report Format file, as a plugin does in the dataset's images.
"""

import json
import sys
import time
from collections import Counter
from pathlib import Path

import pytest


class Report:
    def __init__(self):
        self.start = time.time()
        self.tests = {}

    def pytest_runtest_logreport(self, report):
        test = self.tests.setdefault(
            report.nodeid, {"name": report.nodeid, "file_path": report.fspath, "duration": 0}
        )
        test["duration"] += round(report.duration * 1000)
        # A set-up or tear-down that passes says nothing about the test.
        if report.when == "call" or not report.passed:
            test.update(status=report.outcome, raw_status=f"{report.when}_{report.outcome}")
        if report.failed:
            test.update(message=f"Failed during {report.when}", trace=report.longreprtext)

    def results(self):
        tests = [{"status": "other", **test} for test in self.tests.values()]
        statuses = Counter(test["status"] for test in tests)
        summary = {
            "tests": len(tests),
            **{status: statuses[status] for status in ("passed", "failed", "skipped", "pending", "other")},
            "start": round(self.start * 1000),
            "stop": round(time.time() * 1000),
        }
        return {"tool": {"name": "pytest", "version": pytest.__version__}, "summary": summary, "tests": tests}


if __name__ == "__main__":
    report = Report()
    status = pytest.main(sys.argv[2:], plugins=[report])
    Path(sys.argv[1]).write_text(json.dumps({"results": report.results()}, indent=2))
    sys.exit(status)
