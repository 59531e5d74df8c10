"""A knowledge-work sample's sources, turned into a task folder as the real dataset has it."""

import hashlib
import json
import shutil
import sqlite3
import tempfile
import tomllib
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path, PurePosixPath
from typing import Any

from apps.tasks.folders import disk
from apps.tasks.sample_rows import Sample

FIRST_PORT = 39101
VERIFIER = "../general-verifier"
ORIGINALS = "ORIGINALS = {}"  # in checks.py, this is given the hash of each file of the workspace


def write_folder(sample: Sample, dataset: Path) -> None:
    """Does nothing if neither the sources nor what was made of them has changed."""
    folder, note = dataset / "general" / "envs" / sample.id, dataset / ".made" / sample.id
    code = [Path(__file__).with_stem(name).read_bytes() for name in ("sample_folders", "sample_documents")]
    sources = hashlib.sha256(ascii([code, sample.files("."), sample.files(VERIFIER)]).encode()).hexdigest()

    def stamp() -> str:
        files = {str(path): path for path in sorted(folder.rglob("*")) if path.is_file()}
        return f"{sources} {disk.stamp(files)}"

    if note.exists() and note.read_text() == stamp():
        return
    for parent in (folder.parent, note.parent):
        parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=note.parent) as scratch:
        fresh = Path(scratch) / sample.id
        for name, content in _files(sample).items():
            (fresh / name).parent.mkdir(parents=True, exist_ok=True)
            (fresh / name).write_bytes(content)
        shutil.rmtree(folder, ignore_errors=True)
        fresh.rename(folder)
    note.write_text(stamp())


def manifest(systems: Iterable[str]) -> dict[str, Any]:
    """It names the dataset's launch scripts, which the console does not run and the samples do not have."""
    ports = {name: port for port, name in enumerate(sorted(systems), FIRST_PORT)}
    uploads = [
        ("workspace", "/work/workspace", "main"),
        ("system", "/work/system", "sidecar"),
        ("tools", "/work/tools", "sidecar"),
        ("sidecar_entrypoint.py", "/installed-agent/sidecar_entrypoint.py", "sidecar"),
        ("mcp_http.py", "/installed-agent/mcp_http.py", "sidecar"),
        ("mcp_bridge.py", "/work/_setup/mcp_bridge.py", "main"),
    ]
    verifier = ["verify.py", "verifier_meta.json", "_helpers.py", "run_verify.py"]
    return {
        "cwd": "/work/workspace",
        "uploads": [dict(zip(("source", "target", "container"), each, strict=True)) for each in uploads],
        "setup": {
            "command": "python3 /installed-agent/sidecar_entrypoint.py --start-and-detach",
            "container": "sidecar",
            "timeout_sec": 300,
        },
        "wait_ports": list(ports.values()),
        "mcp_servers": [
            {"name": name, "url": f"http://127.0.0.1:{port}/mcp"} for name, port in ports.items()
        ],
        "verifier": {
            "uploads": [{"source": name, "target": f"/work/{name}"} for name in verifier],
            "command": "python3 /work/run_verify.py",
            "reward_file": "/logs/verifier/reward.json",
            "reward_detail_file": "/logs/verifier/reward_detail.json",
            "timeout_sec": None,
            "env_passthrough": None,
        },
    }


def _files(sample: Sample) -> dict[str, bytes]:
    workspace = dict(_document(name, source) for name, source in sample.files("workspace").items())
    tools, sql = sample.files("tools"), sample.files("system")
    systems = [name.removesuffix(".py") for name in tools]
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in workspace.items()}
    own = sample.files(".")
    rubric = {
        **tomllib.loads(own["rubric.toml"].decode()),
        "check_code": own["checks.py"].decode().replace(ORIGINALS, f"ORIGINALS = {hashes!r}"),
        "gold_answer": None,
        "output": "none",
        "reward": "rl_grade",
    }
    files = {
        "instruction.md": sample.brief.encode(),
        "manifest.json": json.dumps(manifest(systems), indent=1).encode(),
        "verifier_meta.json": json.dumps(rubric, ensure_ascii=False, indent=1).encode(),
        **sample.files(VERIFIER),
        **{f"tools/{name}": content for name, content in tools.items()},
        **{f"workspace/{name}": content for name, content in workspace.items()},
    }
    for system in systems:
        schema = files[f"system/{system}/schema.sql"] = sql[f"{system}/schema.sql"]
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript((schema + sql[f"{system}/rows.sql"]).decode())
            files[f"system/{system}/state.db"] = database.serialize()
    return files


def _document(name: str, source: bytes) -> tuple[str, bytes]:
    # The Office libraries are slow to load, and most runs make no document.
    from apps.tasks.sample_documents import MAKERS

    path = PurePosixPath(name)
    make = MAKERS.get("".join(path.suffixes[-2:]))
    return (str(path.with_suffix("")), make(source.decode())) if make else (name, source)
