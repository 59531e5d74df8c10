"""How long work says where it is. The same function reports to a job's row, a terminal or nobody."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import rich.progress
from rich.console import Console
from rich.filesize import decimal


class Progress(Protocol):
    def __call__(self, label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
        """Report a stage; `unit` is "bytes" or a plural noun. Raises Cancelled if the work should stop."""


def silent(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
    pass


def amount(done: int | None, total: int | None, unit: str) -> str:
    if done is None:
        return ""
    show = decimal if unit == "bytes" else "{:,}".format
    text = f"{show(done)} of {show(total)}" if total else show(done)
    return text if unit == "bytes" else f"{text} {unit}".strip()


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A bar on standard error, or a line for each stage where that is not a terminal."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = (
        rich.progress.SpinnerColumn(),
        rich.progress.TextColumn("{task.description}", markup=False),
        rich.progress.BarColumn(),
        rich.progress.TextColumn("{task.fields[amount]}", markup=False),
    )
    with rich.progress.Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:

        def report(label: str, done: int | None = None, total: int | None = None, unit: str = "") -> None:
            if not bar.tasks or bar.tasks[0].description != label:
                for task in bar.task_ids:
                    bar.remove_task(task)
                bar.add_task(label, total=total, amount="")
                if not console.is_terminal:
                    console.print(label)
            bar.update(bar.task_ids[0], completed=done, total=total, amount=amount(done, total, unit))

        yield report
