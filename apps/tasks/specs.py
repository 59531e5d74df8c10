"""What each family's task consists of, as plain typed values. Fields marked hidden never reach a solver."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter


class BaseSpec(BaseModel):
    # Validation errors are shown to people, and the input may be hidden material.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)

    id: str
    brief: str


class SandboxSpec(BaseSpec):
    image: str  # the pullable name, after the mapping
    cwd: str
    cpus: float | None = None
    memory_mb: int | None = None
    storage_mb: int | None = None


class CodeSpec(SandboxSpec):
    family: Literal["code"] = "code"
    test_patch: str = Field(repr=False)  # hidden
    test_command: str = Field(repr=False)  # hidden
    verifier_timeout_sec: float


class TerminalSpec(SandboxSpec):
    family: Literal["terminal_bench"] = "terminal_bench"
    tests_files: dict[str, str] = Field(repr=False)  # hidden: path under /tests, to its bytes in base64
    verifier_timeout_sec: float
    agent_timeout_sec: float | None = None
    description: str = ""
    category: str = ""
    subcategory: str = ""
    tags: tuple[str, ...] = ()


class GeneralSpec(SandboxSpec):
    family: Literal["general_agent"] = "general_agent"
    env_task_dir: str  # relative to the dataset's general/ folder
    industry: str = ""  # only for a task whose id does not name it

    @property
    def folder(self) -> str:
        return f"general/{self.env_task_dir}"


class MusicSpec(BaseSpec):
    family: Literal["music"] = "music"
    lang: str
    tag: str
    length: str
    voices: int
    bpm: int
    meter: str


Spec = Annotated[CodeSpec | TerminalSpec | GeneralSpec | MusicSpec, Field(discriminator="family")]
SPEC: TypeAdapter[Spec] = TypeAdapter(Spec)
