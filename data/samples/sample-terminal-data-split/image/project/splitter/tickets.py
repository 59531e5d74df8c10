import csv
from dataclasses import dataclass


@dataclass(frozen=True)
class Ticket:
    id: str
    customer: str
    text: str


def normalise(text):
    return text.lower().strip()


def read_tickets(path):
    with path.open(encoding="utf-8", newline="") as file:
        return [Ticket(row["id"], row["customer"], normalise(row["text"])) for row in csv.DictReader(file)]
