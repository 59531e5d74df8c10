"""Tools with every kind of argument, and results that are awkward to show."""

from tests.support import folders

MARKUP = "<img src=x onerror=alert(1)>"
MODULE = f'''\
from typing import Literal


def get_echo(
    text: str = None,
    count: int = None,
    ratio: float = None,
    flag: bool = None,
    colour: Literal["red", "绿"] = None,
    numbers: list[int] = None,
    options: dict = None,
    either: int | str | None = None,
) -> dict:
    """Say what was given. {MARKUP}

    Args:
        text (str): Any words,
            however many.
        count：整数。

    Returns:
        count: Not an argument's help. Zanzibar.
    """
    return {{name: repr(value) for name, value in locals().items() if value is not None}}


def list_odd() -> dict:
    """List awkward records."""
    rows = [{{"id": 2**63 - 1, "name": "{MARKUP}"}}, {{"id": 10, "name": "=1|2"}}, {{"id": 9}}]
    return {{"data": {{"rows": rows}}, "has_more": True}}


def list_many() -> list:
    """List more than fits."""
    return [{{"number": number, "text": "x" * 500}} for number in range(1000)]
'''
SYSTEMS = {**folders.SYSTEMS, "odd": (MODULE, "CREATE TABLE unused (id);")}
