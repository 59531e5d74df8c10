"""Join standard input and output to the host's control socket, once the host listens."""

import os
import select
import socket
import sys
import time

PATIENCE_SECONDS = 150


def connect() -> socket.socket:
    deadline = time.monotonic() + PATIENCE_SECONDS
    host = socket.socket(socket.AF_UNIX)
    while host.connect_ex("/run/mimo-console/control"):
        if time.monotonic() > deadline:
            sys.exit(1)
        time.sleep(0.01)
    return host


def main() -> None:
    host = connect()
    while True:
        ready = select.select([0, host], [], [])[0][0]
        data = host.recv(2**18) if ready is host else os.read(0, 2**18)
        if not data:
            return
        if ready is host:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        else:
            host.sendall(data)


if __name__ == "__main__":
    main()
