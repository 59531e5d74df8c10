"""Scripts that run inside containers. They need only bash and the tools of a minimal Debian.

They are passed as arguments, so nothing is installed in the sandbox and nothing there can alter them.
"""

from functools import cache
from importlib.resources import files

BASH = "/bin/bash"


def script(name: str, *arguments: object) -> list[str]:
    return [BASH, "-c", source(name), name, *map(str, arguments)]


@cache
def source(name: str) -> str:
    return files(__name__).joinpath(f"{name}.sh").read_text()
