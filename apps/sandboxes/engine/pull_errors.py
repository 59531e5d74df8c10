"""Why a pull failed, in words that name the remedy. The engine gives only text, which varies by version."""

import re

from apps.sandboxes.errors import Defective, SandboxError

FREE_SPACE = "Free some space on the engine's disk (in Docker Desktop, raise the disk limit) and try again."
WRONG_PLATFORM = "The image {reference} is not published for linux/amd64, which tasks need."
BAD_NAME = "{reference} is not a valid image name. Check image-mapping.jsonl and import the tasks again."
GONE = (
    "The registry no longer has {reference}. Tags move and vanish upstream: "
    "import the current dataset for its new image names."
)

# The first match wins: a refusal for too many pulls can also say "denied".
CAUSES = [
    (
        r"no space left on device|disk quota exceeded",
        "The disk filled up while pulling {reference}. " + FREE_SPACE,
    ),
    (
        r"toomanyrequests|too many requests|rate limit|\b429 ",
        "The registry's rate limit stopped the pull of {reference}. "
        "Try again later, or run `docker login` on the server for a higher limit.",
    ),
    (
        r"no matching manifest|no match for platform|does not (match|provide) the specified platform"
        r"|cannot be used on this platform",
        WRONG_PLATFORM,
    ),
    (
        r"invalid (reference format|tag format|checksum digest|repository name)|must be lowercase",
        BAD_NAME,
    ),
    (
        r"x509:|certificate",
        "The registry's certificate was not accepted while pulling {reference}. "
        "Check the server's clock, and whether a proxy intercepts HTTPS.",
    ),
    (
        r"dial tcp|no such host|connection refused|connection reset|network is unreachable|i/o timeout"
        r"|timeout exceeded|deadline exceeded|handshake timeout|proxyconnect|\beof\b",
        "The registry could not be reached to pull {reference}. "
        "Check the engine's network connection and proxy, and try again.",
    ),
    (
        r"denied|unauthorized|authentication required|no basic auth credentials|forbidden",
        "The registry denied access to {reference}. The repository is private or was removed; "
        "if it is private, run `docker login` on the server.",
    ),
    (
        r"manifest unknown|name unknown|not found",
        GONE,
    ),
    (
        r"\b50[0234] ",
        "The registry is out of order, so {reference} could not be pulled. Try again later.",
    ),
]


def explained(reference: str, reason: str) -> SandboxError:
    # An image's own name may hold any of the words above.
    words = reason.lower().replace(reference.lower(), "")
    words = re.sub(r"https?://\S+", "", words)
    for pattern, message in CAUSES:
        if re.search(pattern, words):
            # Docker Hub denies access to a repository that it does not have.
            is_own = message in (WRONG_PLATFORM, BAD_NAME, GONE) or "repository does not exist" in words
            return (Defective if is_own else SandboxError)(message.format(reference=reference))
    return SandboxError(f"{reference} could not be pulled: {reason[:500]}")
