"""Makes this version's store: `python -m tests.stores.making`. It needs an engine, and takes minutes."""

import gzip
import json
import os
import shutil
import sqlite3
import tarfile
import tempfile
import zipfile
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

from tests.stores.store import CODE, Store, ask, scripted_judge
from tests.support.console import Console
from tests.support.needs import ROOT, eventually
from tests.support.solver import Solver

NEUTRAL_HOME = "/srv/mimo-console"


def make(store, home):
    with scripted_judge() as judge:
        console = Console(home, **judge.environment)
        console.run("setup")
        console.serve()
        try:
            type_a_solution(console)
            ask(console, "filling.fill")
            console.run("audit", CODE, "--repeats", "0")
            eventually(lambda: not console.query("SELECT 1 FROM jobs_job WHERE finished_at IS NULL"), 600)
        finally:
            console.stop()
    ask(console, "filling.leave_engine")
    make_anonymous(home)
    write(store, console, judge.url)


def write(store, console, judge_url):
    home = console.home
    shutil.rmtree(store.folder, ignore_errors=True)
    store.folder.mkdir()
    console.run("backup", store.archive, "--no-images")
    store.archive.chmod(0o644)
    with tarfile.open(store.home, "w:xz") as tar:
        for name in ("console.sqlite3", "files"):
            tar.add(home / name, name, filter=unowned)
    facts = json.dumps(ask(console, "reading.facts"), ensure_ascii=False)
    store.facts_file.write_bytes(gzip.compress(facts.encode(), mtime=0))
    for content in contents(store):
        for private in (home, ROOT, Path.home() / ".cache", (home / "secret_key").read_text(), judge_url):
            assert os.fsencode(private) not in content, f"the store holds {private}"


def type_a_solution(console):
    """In a real terminal, so that there is a recording."""
    solver = Solver(console, "annotator").start(CODE)
    tab = solver.terminal()
    assert tab.ask("$((6 * 7))") == "42"
    tab.socket.send(b"echo '# A scripted example, which mends nothing.' >> README.md\r")
    assert tab.ask("$?") == "0"
    solver.post("submit/").raise_for_status()
    solver.wait_for("submitted")
    tab.socket.close()


def make_anonymous(home):
    with closing(sqlite3.connect(home / "console.sqlite3", isolation_level=None)) as database:
        for table, column in (
            ("tasks_source", "folder"),
            ("tasks_import", "paths"),
            ("tasks_import", "report"),
        ):
            database.execute(
                f"UPDATE {table} SET {column} = replace({column}, ?, ?)", (str(home), NEUTRAL_HOME)
            )
        database.executescript("DELETE FROM django_session; DELETE FROM accounts_signinlink; VACUUM")


def unowned(entry):
    entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
    return entry


def contents(store):
    yield gzip.decompress(store.facts_file.read_bytes())
    with tarfile.open(store.home) as tar:
        yield tar.extractfile("console.sqlite3").read()
    with zipfile.ZipFile(store.archive) as archive:
        for name in archive.namelist():
            yield gzip.decompress(archive.read(name)) if name.endswith(".gz") else archive.read(name)


if __name__ == "__main__":
    made = Store(Path(__file__).with_name(version("mimo-console")))
    with tempfile.TemporaryDirectory(prefix="mimo-store-") as scratch:
        make(made, Path(scratch).resolve())
    print(f"{made.folder}: {sum(file.stat().st_size for file in made.folder.iterdir()):,} bytes")
