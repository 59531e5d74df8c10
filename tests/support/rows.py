"""Rows in the dataset's real shape, and the folders and tasks made from them. All text here is synthetic."""

import base64
import json
from collections import defaultdict
from pathlib import Path

import pyarrow
import pyarrow.parquet

FILES = {
    "opensource-code": "code.parquet",
    "mimoagent/terminal_bench": "general/train.parquet",
    "mimoagent/general_agent": "general/train.parquet",
    "music": "music.parquet",
    "arvo": "cyber.parquet",
    "blackbox/webdev": "webdev.parquet",
}


def new_file_patch(path, text, mode="100644"):
    lines = text.splitlines()
    header = f"diff --git a/{path} b/{path}\nnew file mode {mode}\n--- /dev/null\n+++ b/{path}\n"
    return f"{header}@@ -0,0 +1,{len(lines)} @@\n" + "".join(f"+{line}\n" for line in lines)


def code_row(id="format-code-task-900001", brief="Add two numbers\nThe sum is wrong.", **instance):
    """Other keywords replace the keys of `instance_json`, as in all the builders that have one."""
    cwd = instance.get("cwd", "/testbed")
    patch = new_file_patch("tests/test_sum.py", "def test_sum():\n    assert 1 + 1 == 2\n")
    patch += new_file_patch("mimo_test_command.sh", "#!/usr/bin/env bash\npython3 -m pytest\n", "100755")
    defaults = {
        "cwd": cwd,
        "docker_image": f"{id}:latest",
        "test_patch": patch,
        "test_command": f"bash {cwd}/mimo_test_command.sh",
        "verifier_timeout_sec": 1800,
    }
    return _row("opensource-code", "swe", "opensource-code", id, brief, defaults | instance)


def terminal_row(
    id="candidate-9001-software-tools", brief="# Mend the report\n\nIt is in `/app`.", files=None, **instance
):
    """`files` maps paths under /tests to text or bytes."""
    files = files or {"test.sh": "mkdir -p /logs/verifier\necho 1 > /logs/verifier/reward.txt\n"}
    encoded = {
        path: base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
        for path, data in files.items()
    }
    defaults = {
        "schema_version": "tbench-terminal-bench.v1",
        "ext_id": f"terminal_bench/{id}",
        "display_title": f"terminal_bench/{id}",
        "display_description": "Repair a report generator.",
        "category": "Software",
        "subcategory": "Tools",
        "tags": ["repair"],
        "difficulty": "",
        "docker_image": "general-agent-env-1:oss",
        "cwd": "/app",
        "agent_timeout_sec": 900.0,
        "verifier_timeout_sec": 120.0,
        "cpus": 1,
        "memory_mb": 2048,
        "storage_mb": 10240,
        "allow_internet": False,
        "tests_files": json.dumps(encoded),
    }
    return _row("mimoagent/terminal_bench", "agent", "terminal_bench", id, brief, defaults | instance)


def general_row(id="s3k_9001_finance_insurance_en_t1_rl_001", brief="Reconcile the ledger.", **instance):
    defaults = {
        "docker_image": "general-agent-env-0:oss",
        "cwd": "/work/workspace",
        "env_task_dir": f"envs/{id}",
        "num_turns": 1,
    }
    return _row("mimoagent/general_agent", "agent", "general_agent", id, brief, defaults | instance)


def music_row(
    id="gK-9001", brief="Compose a polka in G major, 120 BPM moderato, 2/4, about 64 bars.", **info
):
    defaults = {"lang": "en", "tag": "波尔卡", "length": "long", "nvoice_want": 3, "bpm": 120, "meter": "2/4"}
    return {
        "prompt": [{"role": "user", "content": brief}],
        "data_source": "music",
        "ability": "music_generation",
        "reward_model": {"style": "rule", "ground_truth": ""},
        "extra_info": {"src_id": id, **defaults, **info},
    }


def cyber_row(id="arvo_90001"):
    row = _row("arvo", "", "arvo", id, "Reproduce the crash.", {"docker_image": "arvo-rl:v1-arvo-90001"})
    del row["ability"]
    return row


def webdev_row(id="dasyn_900001_00001"):
    instance = {"docker_image": "webdev-rl-opensource:v2", "cwd": "/workspace"}
    return _row("blackbox/webdev", "webdev", "webdev", id, "Build a site.", instance)


def _row(data_source, ability, dataset_type, id, brief, instance):
    instance = {"instance_id": id, "dataset_type": dataset_type, "problem_statement": brief, **instance}
    return {
        "data_source": data_source,
        "ability": ability,
        "agent_name": "mimo_swe_agent",
        "prompt": [{"content": brief, "role": "user"}],
        "reward_model": {"ground_truth": "", "style": "rule"},
        "extra_info": {
            "dataset_type": dataset_type,
            "index": 1,
            "instance_id": id,
            "instance_json": json.dumps(instance, sort_keys=True),
        },
    }


def mapping_for(rows):
    """Each row's image alias, mapped to a registry that cannot exist."""
    mapping = {}
    for row in rows:
        try:
            alias = json.loads(row["extra_info"]["instance_json"])["docker_image"]
        except (KeyError, TypeError, ValueError):
            continue
        mapping[alias] = f"registry.invalid/mimo:{alias.partition(':')[0]}"
    return mapping


def write_dataset(folder, rows, mapping=None):
    """Write the rows in the real layout. `mapping` is {dataset_image: dockerhub_image}."""
    folder, rows = Path(folder), list(rows)
    files = defaultdict(list)
    for row in rows:
        files[FILES[row["data_source"]]].append(row)
    for name, members in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist(members), folder / name)
    pairs = (mapping_for(rows) if mapping is None else mapping).items()
    lines = [json.dumps({"dataset_image": alias, "dockerhub_image": image}) + "\n" for alias, image in pairs]
    (folder / "image-mapping.jsonl").write_text("".join(lines))
    return folder


def spec_of(row, image=None):
    """The spec that the importer makes of a row."""
    from apps.tasks.importing.rows import to_spec

    return to_spec(row, {alias: image or mapped for alias, mapped in mapping_for([row]).items()})


def make_task(spec, *, sample=False):
    """Store a spec as the importer would, or revise the task that has its id."""
    from apps.tasks.importing.store import draft_of, store
    from apps.tasks.models import Import, Task
    from apps.tasks.report import Report

    store([draft_of(spec)], Import.objects.create(paths=["a test"], is_sample=sample), None, Report())
    return Task.objects.get(pk=spec.id)
