from apps.jobs.errors import Failure
from apps.jobs.outages import DiskFull, Outage

RESTART = "Restart it to end its programs. Your files are kept."


class SandboxError(Failure):
    """The engine could not do what was asked."""


class NoEngine(SandboxError, Outage):
    """No container engine answers."""

    label = "The container engine does not answer. This goes on by itself when it returns."


class UnknownEngine(SandboxError):
    """The engine was retired, or belongs to the machine that the store came from. Waiting will not help."""


class LostBase(SandboxError):
    """The engine lacks a base image, and can neither load nor pull it."""


class BaseElsewhere(SandboxError, Outage):
    label = "Waiting for the engine that has the task's image. This goes on by itself when it returns."
    reroutes = True

    def __init__(self, base: str, engine: str) -> None:
        super().__init__(
            f"The base image {base} cannot be pulled, and the engine {engine}, which has it, "
            "is out of reach. Try again when it is back."
        )


class NoRoom(SandboxError, Outage):
    label = "The container engine's disk is full. This goes on by itself once space is freed."
    longest_pause = DiskFull.longest_pause

    def __init__(self) -> None:
        super().__init__("The engine's disk is full. Free some space and try again.")


class Defective(SandboxError):
    """The task's own image, set-up or system is at fault, and would be on any server."""


class Missing(SandboxError):
    """The engine has no such container, image or file."""


class NotRunning(SandboxError):
    """The container is stopped or paused."""


class CannotRun(SandboxError):
    """A command did not get as far as starting."""


class Unfit(Failure):
    """The sandbox's files cannot be frozen as they are. The solver can mend that."""


class SandboxesFull(Failure):
    """Every place for a live sandbox is taken."""
