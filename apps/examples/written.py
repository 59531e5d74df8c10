"""The examples as they are written in data/examples."""

import tomllib

from django.conf import settings
from pydantic import BaseModel, ConfigDict


class Written(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Opinion(Written):
    says: str  # as a ballot sends it: "pass", "fail", "0" to "10", "cant_tell" or "rubric_wrong"
    why: str = ""


class Judged(Opinion):
    """What stands in for the judge's verdict on an item. With no votes, it is left for people to vote on."""

    votes: tuple[Opinion, ...] = ()

    @property
    def score(self) -> float:
        return int(self.says) / 10 if self.says.isdigit() else {"pass": 1.0, "fail": 0.0}[self.says]


class Example(Written):
    """It is known by its task and its author."""

    task: str
    author: str
    reference: bool = False  # it begins with the sample's own solution
    script: str = ""
    answer: str = ""
    items: dict[str, Judged] = {}


def all_examples() -> list[Example]:
    files = sorted(settings.ASSETS_DIR.glob("data/examples/*.toml"))
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return [Example.model_validate(each) for table in tables for each in table["example"]]
