from apps.jobs.errors import Failure


class SandboxError(Failure):
    """The engine could not do what was asked."""


class NoEngine(SandboxError):
    """No container engine answers."""


class Defective(SandboxError):
    """The task's own image, set-up or system is at fault, and would be on any server."""


class Missing(SandboxError):
    """The engine has no such container, image or file."""


class NotRunning(SandboxError):
    """The container is stopped or paused."""


class SandboxesFull(Failure):
    """Every place for a live sandbox is taken."""
