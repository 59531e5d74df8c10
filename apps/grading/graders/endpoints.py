"""Where the judge is. A key is only ever sent to the address that is set beside it."""

import os
from dataclasses import dataclass, field

OPENAI_URL = "https://api.openai.com/v1"
PAIRS = {"OPENAI_API_KEY": "OPENAI_BASE_URL", "CHAT_API_KEY": "CHAT_BASE_URL"}


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str = field(repr=False)
    variable: str = ""  # the one that held the key


def configured() -> Endpoint | None:
    for key_name, url_name in PAIRS.items():
        if key := os.environ.get(key_name, "").strip():
            return Endpoint(os.environ.get(url_name, "").strip() or OPENAI_URL, key, key_name)
    return None
