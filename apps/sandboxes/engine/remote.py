"""A team's engines, reached at the addresses that their workers gave."""

from pathlib import Path

import docker.errors
from django.conf import settings
from docker.tls import TLSConfig

from apps.sandboxes.engine.discovery import Address
from apps.sandboxes.errors import NoEngine, UnknownEngine
from apps.sandboxes.models import Engine

SCHEMES = ("unix://", "tcp://", "https://")
NO_WORKER = "No worker is running. Start `mimo-console worker` on a machine with a container engine."
SILENT = "The engine {name} does not answer. Start it, or check the address that its worker gives."
STRANGER = (
    "The engine {name}, which has this work, is not part of the team. "
    "Start `mimo-console worker` on its machine, or give the episode up."
)


def find(name: str) -> tuple[Address, str]:
    """Its address and its API version."""
    engine = Engine.objects.members().filter(pk=name).first()
    if engine is None:
        raise UnknownEngine(STRANGER.format(name=name))
    tls = _certificates(name) if engine.address.startswith("https://") else None
    address = Address(engine.address, f"the engine {name}", tls)
    if version := address.api_version():
        return address, version
    raise NoEngine(SILENT.format(name=name))


def team_problem() -> str:
    obstacles = [engine.obstacle for engine in Engine.objects.members().order_by("-seen_at")]
    return "" if "" in obstacles else next(iter(obstacles), NO_WORKER)


def _certificates(name: str) -> TLSConfig:
    shared = Path(settings.MIMO_ENGINE_CERTS).expanduser()
    folder = shared / name if (shared / name).is_dir() else shared
    lacking = NoEngine(
        f"The engine {name} speaks TLS. Set MIMO_ENGINE_CERTS to a folder with ca.pem, cert.pem and key.pem."
    )
    if not settings.MIMO_ENGINE_CERTS:
        raise lacking
    try:
        pair = (str(folder / "cert.pem"), str(folder / "key.pem"))
        return TLSConfig(client_cert=pair, ca_cert=str(folder / "ca.pem"), verify=True)
    except docker.errors.TLSParameterError as error:
        raise lacking from error
