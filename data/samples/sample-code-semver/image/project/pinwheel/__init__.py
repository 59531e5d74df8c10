from .ranges import Range
from .resolver import best_match
from .versions import Version

__all__ = ["Range", "Version", "best_match"]
