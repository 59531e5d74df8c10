"""What the server and a worker send each other: named parts, as plain bytes that nothing has to evaluate."""

import json
from typing import IO

Parts = dict[str, bytes]


def send(stream: IO[bytes], parts: Parts) -> None:
    stream.write(json.dumps({name: len(part) for name, part in parts.items()}).encode() + b"\n")
    stream.writelines(parts.values())
    stream.flush()


def receive(stream: IO[bytes]) -> Parts | None:
    """None if the sender went away before it had finished."""
    line = stream.readline()
    if not line.endswith(b"\n"):
        return None
    sizes = json.loads(line)
    parts = {name: stream.read(size) for name, size in sizes.items()}
    return parts if all(len(parts[name]) == size for name, size in sizes.items()) else None
