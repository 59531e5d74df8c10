from .ranges import Range
from .versions import Version


def best_match(requirement, published):
    """The newest of the published versions that the requirement allows, or None."""
    allowed = Range(requirement)
    return max(
        (text for text in published if Version.parse(text) in allowed), key=Version.parse, default=None
    )
