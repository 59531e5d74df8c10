"""What this process is to a team's jobs. Only `mimo-console worker` changes it."""

from dataclasses import dataclass


@dataclass
class Station:
    engine: str = ""  # the engine that it works for; empty in a web process or a command
    is_ready: bool = False  # that engine answers, and has its images

    @property
    def queues(self) -> list[str]:
        """The values of `Job.engine` that it may run. An engine's jobs wait while it is not ready."""
        if not self.engine:
            return []
        return ["", self.engine] if self.is_ready else [""]


here = Station()
