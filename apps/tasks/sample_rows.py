"""A sample task's folder, turned into a row as the real dataset has it. One builder for each family."""

import base64
import difflib
import hashlib
import json
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

Row = dict[str, Any]

RUNNER = "mimo_test_command.sh"
HELPER_IMAGE = "mimo-console/helper:1"  # for a sample without an image of its own


@dataclass(frozen=True)
class Sample:
    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name

    @cached_property
    def task(self) -> dict[str, Any]:
        return tomllib.loads((self.folder / "task.toml").read_text(encoding="utf-8"))

    @property
    def brief(self) -> str:
        return (self.folder / "brief.md").read_text(encoding="utf-8")

    @property
    def image_alias(self) -> str:
        return f"{self.id}:latest"

    @property
    def image_tag(self) -> str:
        return f"mimo-console/{self.id}:1" if self.has_image else HELPER_IMAGE

    @property
    def has_image(self) -> bool:
        return (self.folder / "image").is_dir()

    def files(self, under: str) -> dict[str, bytes]:
        """The files of one of the sample's folders, without the bytecode that installing a wheel adds."""
        root = self.folder / under
        found = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
        return {name: found[name].read_bytes() for name in sorted(found) if "__pycache__" not in name}


def code_row(sample: Sample) -> Row:
    before, hidden = sample.files("image/project"), sample.files("hidden")
    runner_last = sorted(hidden, key=lambda path: path == RUNNER)
    return _row(
        sample,
        data_source="opensource-code",
        ability="swe",
        dataset_type="opensource-code",
        test_patch="".join(_diff(path, before.get(path), hidden[path]) for path in runner_last),
        test_command=sample.task["test_command"],
        verifier_timeout_sec=1800,
    )


def terminal_row(sample: Sample) -> Row:
    task = sample.task
    manifest = {
        "schema_version": "tbench.pristine_env_manifest.v1",
        "files": {
            path: hashlib.sha256(content).hexdigest()
            for path, content in sample.files("image/project").items()
        },
        "mutable": task["mutable"],
        "artifacts": task["artifacts"],
        "detect_deletion": True,
    }
    tests = {
        **sample.files("../terminal-verifier"),
        **sample.files("hidden"),
        "fixtures/pristine_env_manifest.json": json.dumps(manifest, indent=2).encode(),
    }
    return _row(
        sample,
        data_source="mimoagent/terminal_bench",
        ability="agent",
        dataset_type="terminal_bench",
        schema_version="tbench-terminal-bench.v1",
        ext_id=f"terminal_bench/{sample.id}",
        display_title=f"terminal_bench/{sample.id}",
        display_description=task["description"],
        category=task["category"],
        subcategory=task["subcategory"],
        tags=task["tags"],
        difficulty="",
        agent_timeout_sec=900.0,
        verifier_timeout_sec=120.0,
        cpus=1,
        memory_mb=2048,
        storage_mb=10240,
        allow_internet=False,
        tests_files=json.dumps({path: base64.b64encode(tests[path]).decode() for path in sorted(tests)}),
    )


def general_row(sample: Sample) -> Row:
    return _row(
        sample,
        data_source="mimoagent/general_agent",
        ability="agent",
        dataset_type="general_agent",
        env_task_dir=f"envs/{sample.id}",
        num_turns=1,
        industry=sample.task["industry"],
    )


def music_row(sample: Sample) -> Row:
    task = sample.task
    return {
        "prompt": [{"role": "user", "content": sample.brief.strip()}],
        "data_source": "music",
        "ability": "music_generation",
        "reward_model": {"style": "rule", "ground_truth": ""},
        "extra_info": {
            "src_id": sample.id,
            **{name: task[name] for name in ("lang", "tag", "length", "nvoice_want", "bpm", "meter")},
        },
    }


# For each family, the dataset file that holds its rows, and the builder of one.
BUILDERS: dict[str, tuple[str, Callable[[Sample], Row]]] = {
    "code": ("code.parquet", code_row),
    "terminal_bench": ("general/train.parquet", terminal_row),
    "general_agent": ("general/train.parquet", general_row),
    "music": ("music.parquet", music_row),
}


def _row(sample: Sample, data_source: str, ability: str, dataset_type: str, **fields: Any) -> Row:
    instance = {
        "instance_id": sample.id,
        "dataset_type": dataset_type,
        "problem_statement": sample.brief,
        "docker_image": sample.image_alias,
        "cwd": sample.task["cwd"],
        **fields,
    }
    return {
        "data_source": data_source,
        "ability": ability,
        "agent_name": "mimo_swe_agent",
        "prompt": [{"content": sample.brief, "role": "user"}],
        "reward_model": {"ground_truth": "", "style": "rule"},
        "extra_info": {
            "dataset_type": dataset_type,
            "instance_id": sample.id,
            "instance_json": json.dumps(instance, sort_keys=True),
        },
    }


def _diff(path: str, before: bytes | None, after: bytes) -> str:
    header = f"diff --git a/{path} b/{path}\n"
    if before is None:
        header += f"new file mode {100755 if path == RUNNER else 100644}\n"
    lines = difflib.diff_bytes(
        difflib.unified_diff,
        (before or b"").splitlines(keepends=True),
        after.splitlines(keepends=True),
        b"/dev/null" if before is None else f"a/{path}".encode(),
        f"b/{path}".encode(),
    )
    return header + b"".join(lines).decode()
