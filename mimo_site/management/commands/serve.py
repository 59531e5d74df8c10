import asyncio
import ipaddress
import socket
from typing import Any

import uvloop
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.accounts import links
from apps.jobs.errors import Failure
from apps.jobs.outages import DiskFull, if_there_is_room
from apps.jobs.progress import terminal_progress
from apps.sandboxes.engine.private import ensure_running
from apps.sandboxes.errors import SandboxError
from mimo_site import agreeing

EVERYWHERE = ("0.0.0.0", "::")
PLAIN_HTTP = (
    "Other machines can connect in plain HTTP, which exposes passwords and sessions. "
    "Put a TLS proxy in front, and set MIMO_URL to its https:// address."
)


class Command(BaseCommand):
    help = "Serve the console, and print a one-time sign-in link."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        # Daphne makes its event loop when it is imported. uvloop takes a sixth off a keystroke's echo.
        asyncio.set_event_loop_policy(uvloop.EventLoopPolicy())
        from mimo_site.server import serve

        try:
            # Daphne would only log this, and exit with 0.
            with socket.create_server(
                (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
            ) as probe:
                bound, port = probe.getsockname()[:2]
        except (OSError, OverflowError) as error:
            raise CommandError(
                f"Cannot listen on {host}, port {port}: {error}. Try another --port."
            ) from error
        try:
            with terminal_progress() as progress:
                ensure_running(progress, create=False)
        except SandboxError as error:
            self.stderr.write(f"{error}\nTasks can be browsed, but no sandbox can start.")
        name = "localhost" if host in EVERYWHERE else f"[{host}]" if ":" in host else host
        settings.ALLOWED_HOSTS += [name, socket.gethostname()] if host in EVERYWHERE else [name]
        address = settings.MIMO_URL or f"http://{name}:{port}"
        if not settings.SECURE_SSL_REDIRECT and not ipaddress.ip_address(bound).is_loopback:
            self.stderr.write(PLAIN_HTTP)
        invitation = f"{DiskFull()} Until then nothing can be saved, and nobody can sign in."

        def greet() -> None:
            self.stdout.write(f"MiMo Console is at {address}/ and keeps its data in {settings.MIMO_HOME}")
            self.stdout.write(invitation)
            self.stdout.flush()

        try:
            with agreeing.joined("serve"):
                with if_there_is_room():
                    owner = links.owner()
                    link = f"{address}{links.issue(owner)}"
                    invitation = f"Sign in as {owner.username}, once, with this link:\n\n    {link}\n\n"
                serve(host, port, greet)
        except Failure as error:
            raise CommandError(error) from error
