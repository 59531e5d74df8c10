#!/bin/sh
cat > report.py <<'EOF'
"""Usage: report.py LOG_FOLDER DAY"""

import json
import re
import sys
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

LINE = re.compile(r"(\S+[+-]\d\d:\d\d|\S+Z) (\S+) ([A-Z]+) (/\S*) (\d{3}) (\d+ms|\d+\.\d{3}s)")


def parse(line):
    match = LINE.fullmatch(line)
    if not match:
        raise ValueError(line)
    time, request_id, method, target, status, duration = match.groups()
    segments = ["{id}" if segment.isdigit() else segment for segment in target.partition("?")[0].split("/")]
    return {
        "time": datetime.fromisoformat(time).astimezone(UTC),
        "id": request_id,
        "endpoint": f"{method} {'/'.join(segments)}",
        "status": int(status),
        "ms": int(duration.rstrip("ms").replace(".", "")),
    }


def read_attempts(folder):
    attempts, malformed = [], 0
    for path in sorted(folder.iterdir()):
        if re.search(r"\.log(\.\d+)?$", path.name):
            for line in filter(str.strip, path.read_text(errors="replace").splitlines()):
                try:
                    attempts.append(parse(line))
                except ValueError:
                    malformed += 1
    return attempts, malformed


def p95(durations):
    return sorted(durations)[(len(durations) * 95 + 99) // 100 - 1]


def report(folder, day):
    attempts, malformed = read_attempts(folder)
    latest = {attempt["id"]: attempt for attempt in sorted(attempts, key=lambda attempt: attempt["time"])}
    by_endpoint = defaultdict(list)
    for request in latest.values():
        if request["time"].date().isoformat() == day:
            by_endpoint[request["endpoint"]].append(request)
    endpoints = {
        endpoint: {
            "requests": len(requests),
            "errors": sum(500 <= request["status"] <= 599 for request in requests),
            "p95_ms": p95([request["ms"] for request in requests]),
        }
        for endpoint, requests in sorted(by_endpoint.items())
    }
    return {"day": day, "malformed_lines": malformed, "endpoints": endpoints}


if __name__ == "__main__":
    print(json.dumps(report(Path(sys.argv[1]), sys.argv[2]), indent=2))
EOF
python3 report.py logs 2025-06-02 > output.json
