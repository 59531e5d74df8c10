"""A knowledge-work sample's sources, turned into a task folder as the real dataset has it."""

from collections.abc import Iterable
from typing import Any

FIRST_PORT = 39101


def manifest(systems: Iterable[str]) -> dict[str, Any]:
    """It names the dataset's launch scripts, which the console does not run and the samples do not have."""
    ports = {name: port for port, name in enumerate(sorted(systems), FIRST_PORT)}
    uploads = [
        ("workspace", "/work/workspace", "main"),
        ("system", "/work/system", "sidecar"),
        ("tools", "/work/tools", "sidecar"),
        ("sidecar_entrypoint.py", "/installed-agent/sidecar_entrypoint.py", "sidecar"),
        ("mcp_http.py", "/installed-agent/mcp_http.py", "sidecar"),
        ("mcp_bridge.py", "/work/_setup/mcp_bridge.py", "main"),
    ]
    verifier = ["verify.py", "verifier_meta.json", "_helpers.py", "run_verify.py"]
    return {
        "cwd": "/work/workspace",
        "uploads": [dict(zip(("source", "target", "container"), each, strict=True)) for each in uploads],
        "setup": {
            "command": "python3 /installed-agent/sidecar_entrypoint.py --start-and-detach",
            "container": "sidecar",
            "timeout_sec": 300,
        },
        "wait_ports": list(ports.values()),
        "mcp_servers": [
            {"name": name, "url": f"http://127.0.0.1:{port}/mcp"} for name, port in ports.items()
        ],
        "verifier": {
            "uploads": [{"source": name, "target": f"/work/{name}"} for name in verifier],
            "command": "python3 /work/run_verify.py",
            "reward_file": "/logs/verifier/reward.json",
            "reward_detail_file": "/logs/verifier/reward_detail.json",
            "timeout_sec": None,
            "env_passthrough": None,
        },
    }
