"""Knowledge-work task folders in the dataset's real format, and their tasks. All text is synthetic."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support import rows

ID = "s3k_9001_finance_insurance_en_t1_rl_001"
MARKER = "hidden_marker_9c2e"  # in the default rubric's ids, question, anchor and check code

LEDGER_MODULE = '''\
"""A small ledger."""

import sqlite3
from contextlib import closing
from pathlib import Path

DB_PATH = Path(__file__).resolve().parent.parent / "system" / Path(__file__).stem / "state.db"


def list_entries(account: str = None, limit: int = 50, offset: int = 0) -> dict:
    """List the ledger's entries.

    Args:
        account: Only the entries of this account.
        limit: The size of a page.
        offset: How many entries to skip.

    Returns:
        items, and the total before paging.
    """
    with closing(sqlite3.connect(DB_PATH)) as db:
        db.row_factory = sqlite3.Row
        found = db.execute("SELECT * FROM entries WHERE ?1 IS NULL OR account = ?1", [account]).fetchall()
    return {"items": [dict(row) for row in found[offset : offset + limit]], "total": len(found)}


def post_entry(account: str, amount: float, memo: str = "", dry_run: bool = True) -> dict:
    """Post an entry.

    Args:
        account: The account's name.
        amount: Any amount but 0.
        memo: What it is for.
        dry_run: Nothing is saved unless this is false.

    Returns:
        The entry's id, and whether it was saved.
    """
    if not amount:
        raise ValueError("amount must not be 0")
    with closing(sqlite3.connect(DB_PATH)) as db:
        row = db.execute("INSERT INTO entries VALUES (NULL, ?, ?, ?)", [account, amount, memo])
        if not dry_run:
            db.commit()
        return {"id": row.lastrowid, "saved": not dry_run}
'''
LEDGER_SQL = """\
CREATE TABLE entries (id INTEGER PRIMARY KEY, account TEXT NOT NULL, amount REAL NOT NULL, memo TEXT);
INSERT INTO entries VALUES (1, 'cash', 120.5, 'Opening'), (2, 'cash', -20, '办公用品'),
    (3, 'rent', 900, NULL);
"""
SYSTEMS = {"ledger": (LEDGER_MODULE, LEDGER_SQL)}
WORKSPACE = {
    "notes.txt": b"Post a fee of 5 to the account fees.\n",
    "资料/rates.csv": b"fee,amount\nbank,5\n",
}
ITEMS = [
    {
        "id": f"balance_{MARKER}",
        "tier": "critical",
        "method": "llm",
        "files": ["answer.md"],
        "question": f"Does the response give the cash balance? {MARKER}",
        "pass_anchor": f"The balance is 100.50. {MARKER}",
    },
    {"id": f"posted_{MARKER}", "tier": "important", "method": "rule", "fn": "check_posted"},
]
CHECK_CODE = f"""\
def check_posted(workspace):
    count = db_scalar(workspace, "ledger", "SELECT count(*) FROM entries WHERE account = 'fees'")
    return {{"score": float(count == 1), "detail": f"{{count}} fee entries {MARKER}"}}
"""
HELPERS = """\
from __future__ import annotations

import sqlite3
from contextlib import closing
from pathlib import Path


def db_path(workspace, system):
    return Path(workspace).resolve().parent / "system" / system / "state.db"


def db_query(workspace, system, sql, params=()):
    with closing(sqlite3.connect(db_path(workspace, system))) as db:
        db.row_factory = sqlite3.Row
        return [dict(row) for row in db.execute(sql, params)]


def db_scalar(workspace, system, sql, params=()):
    return next(iter(db_query(workspace, system, sql, params)[0].values()))
"""


def write_folder(path, *, systems=None, workspace=None, items=None, check_code="", helpers=""):
    """`systems` maps a name to (the module's source, the SQL that fills its database).

    By default there is a `ledger`, a judge item, and a rule that wants one entry in the account `fees`.
    """
    from apps.tasks.sample_folders import manifest

    path = Path(path)
    systems = SYSTEMS if systems is None else systems
    rubric = {"items": ITEMS if items is None else items, "check_code": check_code or CHECK_CODE}
    files = {
        "instruction.md": "Reconcile the ledger.",
        "manifest.json": json.dumps(manifest(systems), indent=1),
        "verifier_meta.json": json.dumps({**rubric, "gold_answer": None}, ensure_ascii=False, indent=1),
        "_helpers.py": helpers or HELPERS,
        **{f"tools/{name}.py": module for name, (module, _) in systems.items()},
        **{
            f"workspace/{name}": data
            for name, data in (WORKSPACE if workspace is None else workspace).items()
        },
    }
    (path / "workspace").mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    for name, (_, sql) in systems.items():
        database = path / "system" / name / "state.db"
        database.parent.mkdir(parents=True, exist_ok=True)
        database.unlink(missing_ok=True)
        with closing(sqlite3.connect(database)) as db:
            db.executescript(f"PRAGMA synchronous = OFF; {sql}")
            schema = db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL").fetchall()
        database.with_name("schema.sql").write_text("".join(f"{text};\n" for (text,) in schema))
    return path


def write_general_dataset(folder, image, id=ID, brief="Reconcile the ledger.", **contents):
    """A dataset folder with one task, for `import_tasks`. Other keywords go to `write_folder`."""
    write_folder(Path(folder) / "general" / "envs" / id, **contents)
    return rows.write_dataset(folder, [rows.general_row(id, brief)], {"general-agent-env-0:oss": image})


def make_general_task(tmp_path, image, id=ID, **contents):
    """Import a task whose folder is `folder_of(task)`. Calling again with the same id rewrites the folder."""
    from apps.tasks.importing import import_paths
    from apps.tasks.models import Task

    import_paths([write_general_dataset(Path(tmp_path) / f"dataset-{id}", image, id, **contents)])
    return Task.objects.get(pk=id)


def folder_of(task):
    return Path(task.source.folder) / "general" / task.revision.spec.env_task_dir
