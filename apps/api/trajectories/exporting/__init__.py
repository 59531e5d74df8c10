"""An episode as an ATIF document."""

from apps.api.trajectories.exporting.document import trajectory_of

__all__ = ["trajectory_of"]
