"""How long a request's body may be, by its route, and how long a socket's message."""

from dataclasses import dataclass

from django.conf import settings
from django.urls import Resolver404, resolve

from apps.api.ors import limits as api
from apps.api.trajectories.importing.limits import ARCHIVE_BYTES
from apps.sandboxes.box import MIB
from apps.sandboxes.files import TRANSFER_LIMIT

SIGNED_OUT_BYTES = MIB  # no route's limit is lower
# Of a socket. It applies outward too, and the tools of 17 systems can pass Daphne's 1 MiB.
MESSAGE_LIMIT = 8 * MIB
WRAPPING = MIB  # a form's other fields and boundaries, so that a file of exactly the limit passes


@dataclass(frozen=True)
class Limit:
    stated: int
    subject: str = "A request holds"
    remedy: str = "Send less at a time."
    spare: int = 0

    @property
    def most(self) -> int:
        return self.stated + self.spare

    @property
    def refusal(self) -> str:
        return f"{self.subject} at most {self.stated // MIB:,} MB. {self.remedy}"


_IMPORT = Limit(ARCHIVE_BYTES, "The files of one import hold", "Import them in parts.", WRAPPING)
_UPLOADS = {
    "episodes:upload": Limit(TRANSFER_LIMIT, "An upload can be", "Pack or split the file.", WRAPPING),
    "api:import": _IMPORT,
    "api:trajectory_import": _IMPORT,
}


def of_path(path: str) -> Limit:
    try:
        route = resolve(path).view_name
    except Resolver404:
        route = ""
    if route.startswith("ors:"):
        return Limit(api.REQUEST_BYTES)
    return _UPLOADS.get(route) or Limit(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
