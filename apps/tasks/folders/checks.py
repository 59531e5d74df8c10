"""Deciding whether the console's copy of a task's folder is whole, and reading its manifest and rubric."""

import codecs
import math
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from pydantic import AnyHttpUrl, BaseModel, Field, ValidationError

from apps.tasks.folders.disk import Incomplete, Unusable
from apps.tasks.rubrics import Rubric, RubricItem

LONGEST_ID = 500  # of an item, so that PostgreSQL can index it
MAX_JSON_BYTES = 16 * 10**6
MANIFEST, RUBRIC = "manifest.json", "verifier_meta.json"

Model = TypeVar("Model", bound=BaseModel)


class Server(BaseModel):
    name: str = Field(pattern=r"^\w[\w.&+ -]*$", max_length=200)
    url: AnyHttpUrl


class Manifest(BaseModel):
    mcp_servers: list[Server]


def check(folder: Path, names: list[str]) -> tuple[dict[str, int], Rubric]:
    """Return each system's port, and the rubric. Databases take in their write-ahead logs."""
    for name in names:
        with (folder / name).open("rb") as file:
            if file.read(64).startswith(b"version https://git-lfs"):
                raise Unusable(f"has a Git LFS pointer in place of {name}. Run `git lfs pull` in the clone")
    ports = read_ports(folder / MANIFEST)
    rubric = read_rubric(folder / RUBRIC)
    if any(item.method == "rule" for item in rubric.items):
        _require(folder, "_helpers.py")
    for system in ports:
        _require(folder, f"tools/{system}.py")
        if not (folder / "system" / system / "state.db").is_file():
            raise Incomplete(f"tools/{system}.py is without its database, system/{system}/state.db")
    for database in sorted(folder.glob("system/*/state.db")):
        if not _is_sound(database):
            name = database.relative_to(folder).as_posix()
            raise Unusable(f"has a damaged database, {name}. Download the folder again")
    return ports, rubric


def read_ports(path: Path) -> dict[str, int]:
    servers = _read(path, Manifest).mcp_servers
    ports = {server.name: server.url.port or 0 for server in servers}
    if len(set(ports.values()) - {0}) < len(servers):
        raise _bad(MANIFEST, "each of its mcp_servers needs a name and a port of its own")
    return ports


def read_rubric(path: Path) -> Rubric:
    rubric = _read(path, Rubric)
    if not rubric.items:
        raise _bad(RUBRIC, "it has no items")
    for number, item in enumerate(rubric.items, 1):
        if problem := _problem(item):
            raise _bad(RUBRIC, f"item {number} {problem}")
    return rubric


def _problem(item: RubricItem) -> str:
    if not item.id.strip():
        return "has an empty id"
    if len(item.id) > LONGEST_ID or "\0" in item.id:
        return f"has an id of more than {LONGEST_ID} characters, or with a NUL"
    if item.weight is not None and not (math.isfinite(item.weight) and item.weight >= 0):
        return "has a weight that is negative or not finite"
    if item.method not in ("llm", "rule", "agent"):
        return "has an unknown method"
    if item.method == "llm" and not (item.question or item.pass_anchor):
        return "gives the judge neither a question nor an anchor"
    return ""


def _read(path: Path, model: type[Model]) -> Model:
    _require(path.parent, path.name)
    if path.stat().st_size > MAX_JSON_BYTES:
        raise _bad(path.name, f"it is over the limit of {MAX_JSON_BYTES // 10**6} MB")
    try:
        return model.model_validate_json(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        # A location holds positions and the names of our own fields, and nothing from the file.
        where = " ".join(f"no. {part + 1}" if isinstance(part, int) else part for part in first["loc"])
        what = "is missing" if first["type"] == "missing" else "is not valid"
        raise _bad(path.name, f"{where} {what}" if where else "it is not a JSON object in UTF-8") from None


def _bad(name: str, problem: str) -> Unusable:
    return Unusable(f"has a bad {name}: {problem}. Mend it, or download the folder again")


def _require(folder: Path, name: str) -> None:
    if not (folder / name).is_file():
        raise Incomplete(f"it has no {name}")


def _is_sound(database: Path) -> bool:
    with database.open("rb") as file:
        if file.read(16) != b"SQLite format 3\0":
            return False
    try:
        # Closing the last connection moves a write-ahead log into the database, and removes it.
        with closing(sqlite3.connect(database)) as connection:
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.execute("PRAGMA ignore_check_constraints = ON")
            findings = connection.execute("PRAGMA quick_check").fetchall()
    except sqlite3.DatabaseError as error:
        # A plain error is about a function or collation that the tools define and this process lacks.
        return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_ERROR
    except UnicodeDecodeError:
        return False
    # A row that breaks a column's constraint is the dataset's business. Broken pages come under this heading.
    return not any(finding.startswith("*** in database") for (finding,) in findings)
