"""Where the judge is. A key is only ever sent to the address that is set beside it."""

import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

OPENAI_URL = "https://api.openai.com/v1"
PAIRS = {"OPENAI_API_KEY": "OPENAI_BASE_URL", "CHAT_API_KEY": "CHAT_BASE_URL"}


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    variable: str = "OPENAI_API_KEY"  # the one that held the key

    @property
    def host(self) -> str:
        """Without any password that the address holds."""
        found = re.match(r"https?://(?:[^/]*@)?([^/?#\s]+)", self.url, re.IGNORECASE)
        return found[1] if found else ""

    @property
    def foreign_headers(self) -> list[str]:
        """Those that the SDK takes from OPENAI_ variables, whichever endpoint it is given."""
        if self.variable == "OPENAI_API_KEY":
            return []
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        named = [line.partition(":")[0].strip() for line in custom if ":" in line]
        return ["OpenAI-Organization", "OpenAI-Project", *named]

    @property
    def problem(self) -> str:
        if not self.host:
            return f"{PAIRS[self.variable]} must be an address that starts with https:// or http://."
        try:
            urlsplit(self.url).port  # noqa: B018
        except ValueError:
            return f"{PAIRS[self.variable]} has a malformed host or port."
        if not re.fullmatch(r"[!-~]+", self.key):
            return f"{self.variable} holds a space or a character that no key has."
        return ""


def configured() -> Endpoint | None:
    for key_name, url_name in PAIRS.items():
        if key := os.environ.get(key_name, "").strip():
            return Endpoint(os.environ.get(url_name, "").strip() or OPENAI_URL, key, key_name)
    return None
