"""Running one command in a container, with a deadline and a bound on what is kept."""

import socket
import struct
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress

from apps.sandboxes.box import Result
from apps.sandboxes.engine.connection import engine
from apps.sandboxes.engine.launches import launch
from apps.sandboxes.engine.wire import Hijacked
from apps.sandboxes.errors import CannotRun

FRAME = struct.Struct(">BxxxL")  # the stream's number, and the length of what follows
STDOUT = 1
ERRORS_KEPT = 64 * 1024


class _Tail:
    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.kept = bytearray()
        self.dropped = 0

    def add(self, data: bytes) -> None:
        self.kept += data
        if (excess := len(self.kept) - self.limit) > 0:
            del self.kept[:excess]
            self.dropped += excess


def execute(
    engine_name: str,
    container: str,
    command: Sequence[str],
    cwd: str,
    env: Mapping[str, str],
    stdin: bytes | None,
    timeout: float,
    limit: int,
) -> Result:
    output, errors = _Tail(limit), _Tail(ERRORS_KEPT)
    exit_code = None
    with engine(engine_name) as api:
        began = time.monotonic()
        exec_id, stream = launch(
            api, container, list(command), stdin=stdin is not None, workdir=cwd, environment=dict(env)
        )
        with closing(stream), suppress(TimeoutError):
            if stdin is not None:
                # On a thread, since the command may fill its output before it has read all its input.
                threading.Thread(target=_feed, args=[stream.socket, stdin], daemon=True).start()
            _collect(stream, began + timeout, output, errors)
            while (state := api.exec_inspect(exec_id))["Running"]:
                _time_left(began + timeout)
                time.sleep(0.01)
            if not state["Pid"]:
                reason = output.kept.decode(errors="replace").strip()[-300:]
                raise CannotRun(f"The sandbox could not start a command: {reason}")
            exit_code = state["ExitCode"]
    return Result(exit_code, bytes(output.kept), bytes(errors.kept), output.dropped, time.monotonic() - began)


def _collect(stream: Hijacked, deadline: float, output: _Tail, errors: _Tail) -> None:
    # The engine resets the connection if the command ends with some of its input unread.
    with suppress(ConnectionResetError):
        while True:
            stream.socket.settimeout(_time_left(deadline))
            header = stream.reader.read(FRAME.size)
            if len(header) < FRAME.size:
                return
            number, length = FRAME.unpack(header)
            (output if number == STDOUT else errors).add(stream.reader.read(length))


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return left


def _feed(connection: socket.socket, data: bytes) -> None:
    with suppress(OSError):
        connection.sendall(data)
        socket.socket.shutdown(connection, socket.SHUT_WR)  # the base method leaves TLS able to read
