from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    subject: str
    status: Literal["ok", "warning", "problem"]
    detail: str
    remedy: str = ""
