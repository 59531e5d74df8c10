"""Labels and tags. Each carries the installation's name, so that clean-up never touches another's things."""

from typing import Literal

from django.conf import settings

from apps.sandboxes.models import Installation

INSTALLATION = "mimo-console.installation"
HOME = "mimo-console.home"  # tells a person whose it is
ROLE = "mimo-console.role"
SNAPSHOT = "mimo-console.snapshot"

Role = Literal["sandbox", "scratch", "base", "prepared", "snapshot", "furnished"]


def labels(role: Role) -> dict[str, str]:
    return {INSTALLATION: Installation.current().name, HOME: str(settings.MIMO_HOME), ROLE: role}


def ours() -> str:
    return f"{INSTALLATION}={Installation.current().name}"


def tag(role: Role, version: str) -> str:
    return f"mimo-{Installation.current().name}/{role}:{version}"
