"""Run a rule's script as the main module, and name each package that it asks for in vain.

Checks often catch every exception and return 0, which would make a gap in our image look like a wrong answer.
"""

import os
import runpy
import sys
import traceback
from pathlib import Path

from .protocol import MISSING, ROOT

# These cannot be imported upstream either, so no package would mend it.
NO_PACKAGES = ("_helpers", "synthesis")


class Watch:
    """The last finder, which is asked only about what no other has found."""

    def __init__(self, script: str) -> None:
        self.script = script

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        frames = traceback.walk_stack(sys._getframe(1))
        frame = next(frame for frame, _ in frames if "importlib" not in frame.f_code.co_filename)
        # Libraries probe for optional packages all the time.
        if path is None and frame.f_code.co_filename == self.script:
            report(name)


def report(name: str) -> None:
    """Unless the check is looking among the solver's files."""
    if name not in NO_PACKAGES and not any(
        Path(entry).resolve().is_relative_to(f"{ROOT}/workspace") for entry in sys.path
    ):
        os.write(1, f"\n{MISSING}{name}\n".encode())


def main(script: str) -> None:
    os.chdir(ROOT)
    sys.argv, sys.path[0] = [script, f"{ROOT}/workspace"], str(Path(script).parent)
    sys.meta_path.append(Watch(script))
    try:
        runpy.run_path(script, run_name="__main__")
    except Exception as error:
        if isinstance(error, ModuleNotFoundError) and "." not in (name := error.name or "."):
            report(name)
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename != script:
            trace = trace.tb_next
        traceback.print_exception(type(error), error, trace)
        sys.exit(1)


if __name__ == "__main__":
    main(sys.argv[1])
