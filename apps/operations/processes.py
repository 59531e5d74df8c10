"""A team's web processes and workers, as they announce themselves in Redis."""

from dataclasses import dataclass, field

from django.conf import settings

from mimo_site import agreeing
from mimo_site.reaching import Unusable

PATIENCE_SECONDS = 1  # the page must also work while Redis hangs


@dataclass
class Processes:
    members: list[agreeing.Member] = field(default_factory=list)
    problem: str = ""


def running() -> Processes | None:
    if not settings.REDIS_URL:
        return None
    found = Processes()
    try:
        found.members = agreeing.members(PATIENCE_SECONDS)
        agreeing.require_one_version(found.members)
    except Unusable as error:
        found.problem = str(error)
    return found
