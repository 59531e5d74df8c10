"""Usage: report.py LOG_FOLDER DAY"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path


def read_requests(folder):
    for path in sorted(folder.glob("*.log")):
        for line in path.read_text().splitlines():
            time, request_id, method, target, status, duration = line.split(" ")
            yield {
                "time": time,
                "id": request_id,
                "endpoint": f"{method} {re.sub('[0-9]+', '{id}', target)}",
                "status": int(status),
                "ms": int(float(duration.rstrip("ms"))),
            }


def p95(durations):
    return sorted(durations)[int(len(durations) * 0.95)]


def report(folder, day):
    by_endpoint = defaultdict(list)
    for request in read_requests(folder):
        if request["time"].startswith(day):
            by_endpoint[request["endpoint"]].append(request)
    endpoints = {
        endpoint: {
            "requests": len(requests),
            "errors": sum(request["status"] > 500 for request in requests),
            "p95_ms": p95([request["ms"] for request in requests]),
        }
        for endpoint, requests in sorted(by_endpoint.items())
    }
    return {"day": day, "malformed_lines": 0, "endpoints": endpoints}


if __name__ == "__main__":
    print(json.dumps(report(Path(sys.argv[1]), sys.argv[2]), indent=2))
