"""The probes, a file each. A script runs as the solver, and exits with 77 if it has nothing to work on."""

from functools import cache
from importlib.resources import files

NOT_APPLICABLE = 77


@cache
def source(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")
