"""From a task's spec back to a row of the dataset: the original with the changes, or one built afresh."""

import json
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from apps.tasks.importing import rows
from apps.tasks.models import Family
from apps.tasks.music import carrying
from apps.tasks.specs import SandboxSpec, Spec


@dataclass(frozen=True)
class Layout:
    file: str
    data_source: str
    ability: str
    fields: type[BaseModel]  # the importer's, which knows their names in a row


LAYOUTS: dict[str, Layout] = {
    Family.CODE: Layout("code.parquet", "opensource-code", "swe", rows.CodeInstance),
    Family.TERMINAL: Layout(
        "general/train.parquet", "mimoagent/terminal_bench", "agent", rows.TerminalInstance
    ),
    Family.GENERAL: Layout("general/train.parquet", "mimoagent/general_agent", "agent", rows.GeneralInstance),
    Family.MUSIC: Layout("music.parquet", "music", "music_generation", rows.MusicInfo),
}


def rebuilt(spec: Spec) -> rows.Row:
    """With no field but those that the console keeps. The image's name serves as its alias."""
    layout, fields = LAYOUTS[spec.family], _fields(spec)
    row: rows.Row = {
        "data_source": layout.data_source,
        "ability": layout.ability,
        "prompt": [{"content": spec.brief, "role": "user"}],
        "reward_model": {"ground_truth": "", "style": "rule"},
    }
    if not isinstance(spec, SandboxSpec):
        return row | {"extra_info": {name: value for name, value in fields.items() if name != "prompt"}}
    kind = {"dataset_type": layout.data_source.removeprefix("mimoagent/")}
    info = {**kind, "instance_id": spec.id, "instance_json": json.dumps(kind | fields, sort_keys=True)}
    return row | {"agent_name": "mimo_swe_agent", "extra_info": info}


def mended(row: rows.Row, before: Spec, after: Spec, carried: dict[str, Any]) -> rows.Row:
    old = _fields(before)
    edits = {name: value for name, value in _fields(after).items() if old.get(name) != value}
    if isinstance(after, SandboxSpec):
        return with_instance(row, edits)
    info = {name: value for name, value in row["extra_info"].items() if name != carrying.FIELD}
    return row | {"extra_info": info | edits | ({carrying.FIELD: carrying.write(carried)} if carried else {})}


def with_instance(row: rows.Row, edits: dict[str, Any]) -> rows.Row:
    if not edits:
        return row
    instance = json.loads(row["extra_info"]["instance_json"]) | edits
    return row | {"extra_info": row["extra_info"] | {"instance_json": json.dumps(instance, sort_keys=True)}}


def _fields(spec: Spec) -> dict[str, Any]:
    known = LAYOUTS[spec.family].fields.model_fields
    fields = {
        str(known[name].validation_alias or name): value
        for name, value in spec.model_dump(mode="json", exclude_defaults=True).items()
    }
    if "tests_files" in fields:
        fields["tests_files"] = json.dumps(fields["tests_files"], sort_keys=True)
    # A code row has a whole number of seconds, and a terminal row a float.
    if "test_patch" in fields and fields["verifier_timeout_sec"].is_integer():
        fields["verifier_timeout_sec"] = int(fields["verifier_timeout_sec"])
    return fields
