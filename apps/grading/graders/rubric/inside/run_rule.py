"""Run the script on standard input in a fresh interpreter, on its own copy of the work."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from .protocol import AFTER, CRASHED, KILLED, OUT_OF_TIME, ROOT

NOBODY = 65534  # who cannot change what the next rule is given
TEMPORARY = Path("/tmp")


def main(seconds: float) -> int:
    for folder in (Path(ROOT), TEMPORARY):
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)
    shutil.copytree(AFTER, ROOT)
    TEMPORARY.mkdir()
    script = TEMPORARY / "check.py"
    script.write_bytes(sys.stdin.buffer.read())
    for path in (TEMPORARY, Path(ROOT), *Path(ROOT).rglob("*")):
        os.chown(path, NOBODY, NOBODY)
    rule = subprocess.Popen(
        [sys.executable, "-X", "utf8", "-m", "inside.watch_imports", script],
        stdin=subprocess.DEVNULL,
        env={**os.environ, "HOME": str(TEMPORARY), "TMPDIR": str(TEMPORARY)},
        user=NOBODY,
        group=NOBODY,
        start_new_session=True,
    )
    try:
        status = rule.wait(seconds)
    except subprocess.TimeoutExpired:
        return OUT_OF_TIME
    finally:
        with suppress(ProcessLookupError):
            os.killpg(rule.pid, signal.SIGKILL)
    if status < 0:
        print(f"It was killed by signal {-status}.", file=sys.stderr)
        return KILLED
    return CRASHED if status else 0


if __name__ == "__main__":
    sys.exit(main(float(sys.argv[1])))
