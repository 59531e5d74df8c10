"""What an archive says about itself. Archives of every earlier format must stay readable."""

from datetime import datetime
from typing import Final

from pydantic import BaseModel

NAME = "manifest.json"
KIND: Final = "mimo-console-backup"
FORMAT = 1

ROWS = "rows/"
FILES = "files/"
HOME = "home/"


class Member(BaseModel):
    size: int
    sha256: str


class Table(BaseModel):
    fields: list[str]
    rows: int


class Manifest(BaseModel):
    kind: str = KIND
    format: int = FORMAT
    version: str  # of the console that wrote it
    created_at: datetime  # the instant that the rows are from
    database: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]  # by the model's label
    members: dict[str, Member]
    gaps: list[str]  # what it should hold and does not

    @property
    def files(self) -> dict[str, Member]:
        """By their names in the storage."""
        return {
            name.removeprefix(FILES): member
            for name, member in self.members.items()
            if name.startswith(FILES)
        }

    def __str__(self) -> str:
        rows = sum(table.rows for table in self.tables.values())
        return f"{rows:,} rows and {len(self.files):,} files as of {self.created_at:%Y-%m-%d %H:%M:%S} UTC"


def rows_of(label: str) -> str:
    return f"{ROWS}{label}.jsonl"
