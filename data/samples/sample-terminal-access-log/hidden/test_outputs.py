import json
import subprocess
import sys
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parent / "fixtures"


def line(request_id, time="2025-01-10T12:00:00+00:00", target="/a", status=200, duration="5ms"):
    return f"{time} {request_id} GET {target} {status} {duration}"


@pytest.fixture
def report(tmp_path):
    def run(files):
        for name, lines in files.items():
            (tmp_path / name).write_text("\n".join(lines) + "\n")
        command = [sys.executable, "/app/report.py", tmp_path, "2025-01-10"]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=10).stdout)

    return run


def test_the_saved_report_is_right():
    saved = json.loads(Path("/app/output.json").read_bytes())
    assert saved == json.loads((FIXTURES / "expected.json").read_bytes())


def test_rotated_logs_are_read_and_other_files_are_not(report):
    names = ["a.log", "a.log.1", "a.log.12", "a.log.bak", "a.log.1.tmp", "notes.txt"]
    assert report({name: [line(name)] for name in names})["endpoints"]["GET /a"]["requests"] == 3


def test_malformed_lines_are_counted(report):
    broken = [
        "no space left",
        line("b", duration="12"),
        line("c", status="OK"),
        line("d", time="2025-13-10T12:00:00+00:00"),
        line("e", time="2025-01-10T12:00:00"),
    ]
    result = report({"a.log": [line("a"), "", *broken]})
    assert result["malformed_lines"] == 5
    assert result["endpoints"]["GET /a"]["requests"] == 1


def test_the_latest_attempt_decides_the_status_and_the_day(report):
    east = [
        line("retried", "2025-01-10T20:00:00+08:00", status=503),
        line("left", "2025-01-11T07:59:59+08:00", target="/left"),
        line("late", "2025-01-11T07:00:00+08:00", target="/late", status=500),
        line("early", "2025-01-10T07:00:00+08:00", target="/early"),
    ]
    west = [
        line("retried", "2025-01-10T07:00:05-05:00"),
        line("left", "2025-01-10T19:00:04-05:00", target="/left"),
    ]
    assert report({"a.log": west, "b.log": east})["endpoints"] == {
        "GET /a": {"requests": 1, "errors": 0, "p95_ms": 5},
        "GET /late": {"requests": 1, "errors": 1, "p95_ms": 5},
    }


def test_only_whole_segments_are_ids(report):
    result = report({"a.log": [line("a", target="/v2/7/8/3d?next=/9"), line("b", target="/v2/10/11/3d")]})
    assert list(result["endpoints"]) == ["GET /v2/{id}/{id}/3d"]


def test_the_percentile_is_a_duration_that_occurred(report):
    lines = [line(f"r{ms}", duration=f"{ms}ms") for ms in range(1, 19)]
    lines += [line("slow", duration="1.005s"), line("slowest", duration="9.000s")]
    assert report({"a.log": lines})["endpoints"]["GET /a"]["p95_ms"] == 1005
