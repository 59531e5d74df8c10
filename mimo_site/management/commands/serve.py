from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from apps.jobs.pool import running_jobs


class Command(BaseCommand):
    help = "Serve the console."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from daphne.server import Server

        from mimo_site.asgi import application

        with running_jobs():
            Server(application, endpoints=[f"tcp:port={port}:interface={host}"]).run()
