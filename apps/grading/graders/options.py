from pydantic import BaseModel, ConfigDict


class TerminalOptions(BaseModel):
    """A terminal task's own script decides everything."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class CodeOptions(BaseModel):
    """Everything that one version of the grader can do differently from another."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    reset_paths: bool = False  # put the patch's paths back as they were, then apply it strictly
