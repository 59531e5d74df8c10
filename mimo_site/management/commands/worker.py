import signal
import threading
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from apps.jobs.errors import Failure
from apps.sandboxes import enrolment
from apps.sandboxes.engine.remote import SCHEMES
from mimo_site import worker
from mimo_site.agreeing import joined


class Command(BaseCommand):
    help = "Run a team's jobs for this machine's container engine."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--name", default=settings.MIMO_ENGINE_NAME, help="of the engine; default: after this machine"
        )
        parser.add_argument(
            "--address",
            default=settings.MIMO_ENGINE_ADDRESS,
            help="at which web processes reach the engine: unix://, tcp://, or https:// for TLS; "
            "default: the one that this worker uses",
        )
        parser.add_argument(
            "--no-images", action="store_true", help="do not build the helper's and the samples' images"
        )

    def handle(self, *args: Any, name: str, address: str, no_images: bool, **options: Any) -> None:
        if not settings.MIMO_TEAM:
            raise CommandError(
                "A worker needs DATABASE_URL and REDIS_URL. On one machine, `serve` runs the jobs itself."
            )
        name = name or enrolment.usual_name()
        if not enrolment.NAME.fullmatch(name):
            raise CommandError("An engine's name is up to 64 letters, digits, dots, dashes and underscores.")
        if address and (not address.startswith(SCHEMES) or address in SCHEMES or len(address) > 300):
            raise CommandError("An engine's address is unix:///PATH, tcp://HOST:PORT or https://HOST:PORT.")
        self.stage = ""
        stop = threading.Event()
        try:
            with joined("worker"):
                address = address or worker.local_address(self.say)
                for ending in (signal.SIGINT, signal.SIGTERM):
                    signal.signal(ending, lambda *signalled: stop.set())
                worker.work(name, address, builds=not no_images, progress=self.say, stop=stop)
        except Failure as failure:
            raise CommandError(failure) from failure

    def say(self, label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
        if label != self.stage:
            self.stage = label
            self.stdout.write(label)
            self.stdout.flush()
