"""Reading a submission's databases. A solver has written to them, so only a container ever opens one."""

import hashlib
import json
from typing import Any

from django.core.cache import cache

from apps.grading.models import Submission
from apps.jobs.errors import Failure
from apps.lab.stepping_in import kit
from apps.sandboxes import frozen, helper_image, placement
from apps.sandboxes.box import MIB, Limits
from apps.sandboxes.engine import images
from apps.sandboxes.scratch import Cap, scratch

SECONDS = 5  # for a query, and for counting one system's rows
MOST_ROWS = 500
PAGE_ROWS = 50
SQL_CHARACTERS = 4000
CELL_CHARACTERS = 2000
RESULT_CHARACTERS = 1_000_000
LIMITS = Limits(cpus=1, memory_mb=512, disk_mb=2048, processes=32)
READERS = Cap("databases", 4, "Too many databases are being read just now. Try again in a moment.")
GRACE_SECONDS = 30  # for the program to start, and for one step of SQLite that cannot be interrupted
KEPT_SECONDS = 3600


def systems_of(submission: Submission) -> list[dict[str, Any]]:
    """Each with its tables, and for each of those the queries and counts of its sides."""
    return _remembered(submission, {})["systems"]


def page_of(submission: Submission, system: str, select: str, number: int) -> dict[str, Any]:
    sql = f"SELECT * FROM ({select}) LIMIT {PAGE_ROWS} OFFSET {(number - 1) * PAGE_ROWS}"
    return _remembered(submission, {"system": system, "sql": sql})


def query(submission: Submission, system: str, sql: str) -> dict[str, Any]:
    if len(sql) > SQL_CHARACTERS or "\0" in sql:
        raise Failure(f"A query holds at most {SQL_CHARACTERS:,} characters, and no NUL.")
    return _ask(submission, {"system": system, "sql": sql})


def _remembered(submission: Submission, request: dict[str, str]) -> dict[str, Any]:
    key = f"databases-{submission.pk}-{hashlib.sha256(json.dumps(request).encode()).hexdigest()}"
    if (reply := cache.get(key)) is None:
        cache.set(key, reply := _ask(submission, request), KEPT_SECONDS)
    return reply


def _ask(submission: Submission, request: dict[str, str]) -> dict[str, Any]:
    with placement.anywhere():
        return _read(submission, request)


def _read(submission: Submission, request: dict[str, str]) -> dict[str, Any]:
    if not images.find(helper_image.TAG):
        raise Failure(f"The image {helper_image.TAG} is not built yet. Run `mimo-console setup`.")
    files = _files(submission, request.get("system"))
    bounds = {"seconds": SECONDS, "rows": MOST_ROWS, "cell": CELL_CHARACTERS, "characters": RESULT_CHARACTERS}
    systems = {name.split("/")[1] for name in files}
    with scratch(helper_image.TAG, LIMITS, cap=READERS) as box:
        box.replace_folder("/databases", {**files, "query.py": kit.program("query.py")})
        ran = box.run(
            ["python3", "-I", "-X", "utf8", "/databases/query.py"],
            stdin=json.dumps(request | bounds).encode(),
            timeout=SECONDS * len(systems) + GRACE_SECONDS,
            limit=16 * MIB,
        )
    if not ran.ok or ran.dropped:
        raise Failure("Reading the databases took too much time or memory. Ask for fewer or smaller rows.")
    reply = json.loads(ran.output)
    if "error" in reply:
        raise Failure(_explained(reply["error"], reply["code"]))
    return reply


def _files(submission: Submission, system: str | None) -> dict[str, bytes]:
    if submission.folder is None:
        raise Failure("This submission has no databases.")
    before = submission.folder.files("system/")
    after = frozen.databases_of(submission.snapshot) if submission.snapshot else before
    return {
        f"{side}/{name}": content
        for side, files in {"before": before, "after": after}.items()
        for name, content in files.items()
        if name.partition("/")[2] in ("state.db", "state.db-wal", "state.db-journal")
        and system in (None, name.partition("/")[0])
    }


def _explained(error: str, code: str) -> str:
    if code == "SQLITE_INTERRUPT":
        return f"The query was stopped after {SECONDS} s. Narrow it, or give it a LIMIT."
    if code in ("SQLITE_AUTH", "SQLITE_READONLY"):
        return "The databases can only be read here. Use SELECT, or a PRAGMA that describes a table."
    return f"SQLite said: {error[:500]}"
