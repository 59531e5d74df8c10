"""From a parquet row to a task's spec. Fields are read by name, since the files share no schema."""

import json
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from pydantic import BaseModel, Field, ValidationError

from apps.tasks.importing import fields
from apps.tasks.music import carrying
from apps.tasks.music.values import Invalid
from apps.tasks.specs import SPEC, MusicSpec, Spec

Row = dict[str, Any]

SKIPPED = {"arvo": "cyber", "webdev": "webdev", "blackbox/webdev": "webdev"}


class Unusable(Exception):
    """A bad row. The message quotes none of it but the image's name."""


class Instance(BaseModel):
    family: ClassVar[str]
    id: fields.TaskId = Field(validation_alias="instance_id")
    brief: fields.Brief = Field(validation_alias="problem_statement")
    image: str = Field(validation_alias="docker_image", min_length=1, max_length=300)
    cwd: fields.Folder
    cpus: fields.Cpus | None = None
    memory_mb: fields.Megabytes | None = None
    storage_mb: fields.Megabytes | None = None


class CodeInstance(Instance):
    family = "code"
    test_patch: fields.Text
    test_command: fields.Text
    verifier_timeout_sec: fields.Seconds


class TerminalInstance(Instance):
    family = "terminal_bench"
    tests_files: fields.TestFiles
    verifier_timeout_sec: fields.Seconds
    agent_timeout_sec: fields.Seconds | None = None
    description: str = Field("", validation_alias="display_description", max_length=10_000)
    category: fields.Label = ""
    subcategory: fields.Label = ""
    tags: tuple[fields.Label, ...] = ()


class GeneralInstance(Instance):
    family = "general_agent"
    env_task_dir: fields.RelativePath
    industry: fields.Label = ""


class MusicInfo(BaseModel):
    family: ClassVar[str] = "music"
    id: fields.TaskId = Field(validation_alias="src_id")
    brief: fields.Brief = Field(validation_alias="prompt")
    lang: Annotated[str, Field(min_length=2, max_length=8)]
    tag: fields.Label
    length: fields.Label
    voices: int = Field(validation_alias="nvoice_want", ge=1, le=64)
    bpm: int = Field(ge=1, le=1000)
    meter: Annotated[fields.Label, Field(min_length=1)]


INSTANCES: dict[str, type[Instance]] = {
    "opensource-code": CodeInstance,
    "terminal_bench": TerminalInstance,
    "general_agent": GeneralInstance,
}


def kind_of(row: Row) -> str:
    return str(_info(row).get("dataset_type") or row.get("data_source") or "").removeprefix("mimoagent/")


def id_of(row: Row) -> str:
    """The id of a row that may be bad; empty if it has none that is safe to show."""
    found = _info(row).get("instance_id") or _info(row).get("src_id")
    if not found:
        try:
            found = _instance(row).get("instance_id")
        except Unusable:
            return ""
    return found if isinstance(found, str) and fields.ID.fullmatch(found) else ""


def to_spec(row: Row, images: Mapping[str, str]) -> Spec:
    kind = kind_of(row)
    if kind == "music":
        return SPEC.validate_python(_checked(MusicInfo, {**_info(row), "prompt": _prompt(row)}))
    if kind not in INSTANCES:
        raise Unusable("its dataset_type and data_source name no family that the console knows")
    values = _checked(INSTANCES[kind], _instance(row))
    if (_info(row).get("instance_id") or values["id"]) != values["id"]:
        raise Unusable("instance_id differs between extra_info and instance_json")
    if values["image"] not in images:
        raise Unusable(f"its image {values['image']!r} is not in image-mapping.jsonl")
    return SPEC.validate_python({**values, "image": images[values["image"]]})


def carried_by(row: Row, spec: Spec) -> dict[str, Any]:
    """The corrected constraints of an exported music row, as an amendment's changes."""
    if not isinstance(spec, MusicSpec) or not (text := _info(row).get(carrying.FIELD)):
        return {}
    try:
        return carrying.read(spec, text)
    except Invalid as problem:
        raise Unusable(f"{carrying.FIELD} is not valid. {problem}".removesuffix(".")) from None


def _info(row: Row) -> Row:
    info = row.get("extra_info")
    return info if isinstance(info, dict) else {}


def _instance(row: Row) -> Row:
    try:
        instance = json.loads(_info(row).get("instance_json") or "")
    except (ValueError, TypeError, RecursionError):
        instance = None
    if not isinstance(instance, dict):
        raise Unusable("instance_json is missing or is not a JSON object")
    return instance


def _prompt(row: Row) -> Any:
    messages = row.get("prompt")
    for message in messages if isinstance(messages, list) else []:
        if isinstance(message, dict) and message.get("role") == "user":
            return message.get("content")
    return None


def _checked(model: type[Instance] | type[MusicInfo], values: Row) -> Row:
    try:
        checked = model.model_validate({key: value for key, value in values.items() if value is not None})
    except ValidationError as error:
        # Only a location's first part is a field. A later one could be the name of a hidden file.
        problems = [
            f"{each['loc'][0] if each['loc'] else 'instance_json'} {_problem(each['type'], each['msg'])}"
            for each in error.errors(include_input=False)
        ]
        raise Unusable("; ".join(dict.fromkeys(problems))) from None
    return {**vars(checked), "family": model.family}


def _problem(kind: str, message: str) -> str:
    if kind == "missing":
        return "is missing"
    return message.removeprefix("Value error, ").removeprefix("Input ").removeprefix("String ")
