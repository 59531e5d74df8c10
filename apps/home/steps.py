"""One thing that a person can do next."""

from dataclasses import dataclass

SHOWN = 3  # of each kind, such as open episodes; their own lists have the rest


@dataclass(frozen=True)
class Step:
    title: str
    detail: str
    action: str
    url: str
    posts: bool = False
    language: str = ""  # of the title, where that is a task's
    page: str = ""  # where the title leads, if the action is not to open it
