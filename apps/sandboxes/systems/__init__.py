"""A knowledge-work task's systems, served from a container of their own. The host is in data/helper."""

from apps.sandboxes.systems.calls import Call, call, calls_after, catalogue, logged_calls, running_calls
from apps.sandboxes.systems.starting import client_files, start

__all__ = [
    "Call",
    "call",
    "calls_after",
    "catalogue",
    "client_files",
    "logged_calls",
    "running_calls",
    "start",
]
