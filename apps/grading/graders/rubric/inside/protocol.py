"""What the console and the programs in the container agree on."""

import json
import sys
from typing import Any

BEFORE, AFTER = "/before", "/after"  # each holds workspace/ and system/
ROOT = "/work"  # a rule's own copy, where the dataset has it

RESULT = "___R___"
MISSING = "___MISSING___"
CRASHED, KILLED, OUT_OF_TIME = 10, 11, 124


def reply(value: Any) -> None:
    """As the last line. File names that are not UTF-8 lose their odd bytes."""
    sys.stdout.flush()
    sys.stdout.buffer.write(b"\n" + json.dumps(value, ensure_ascii=False).encode(errors="replace"))
