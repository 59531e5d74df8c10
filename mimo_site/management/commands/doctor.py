import json
from dataclasses import asdict
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from mimo_site.diagnosis import examine


class Command(BaseCommand):
    help = "Check the settings, services, engine, disk, data and judge, and say how to mend what is wrong."
    requires_system_checks = []  # they are among its findings

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", dest="as_json", help="print JSON Lines")

    def handle(self, *args: Any, as_json: bool, **options: Any) -> None:
        findings = examine()
        styles = {"ok": self.style.SUCCESS, "warning": self.style.WARNING, "problem": self.style.ERROR}
        for finding in findings:
            if as_json:
                self.stdout.write(json.dumps(asdict(finding)))
                continue
            status = styles[finding.status](f"{finding.status:9}")
            self.stdout.write(f"{status}{finding.subject:13}{finding.detail}")
            if finding.remedy:
                self.stdout.write(f"{'':22}{finding.remedy}")
        if wrong := [finding.subject for finding in findings if finding.status == "problem"]:
            raise CommandError(f"These need mending: {', '.join(wrong)}.")
