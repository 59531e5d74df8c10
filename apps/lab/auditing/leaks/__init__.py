"""Looking for hidden material in a fresh sandbox. Its files are read out, and nothing hidden goes in."""

from apps.lab.auditing.bench import Bench
from apps.lab.auditing.leaks import hidden, matching, reading
from apps.sandboxes.box import Box

MOST_LINES = 30


def search(bench: Bench, box: Box) -> tuple[list[str], list[str]]:
    """One line for each leak, and the git folders that could not be read."""
    cwd, secrets = bench.sandbox_spec.cwd, hidden.of(bench)
    sizes = reading.inventory(box)
    bench.heartbeat()
    copies = matching.copies_of_project(sizes, cwd)
    files = reading.contents(box, matching.worth_reading(sizes, cwd, secrets, copies))
    bench.heartbeat()
    stores = reading.git_folders(sizes)
    history = reading.later_history(box, cwd, stores) if stores else []
    lines = [
        *(history or ()),
        *matching.reproduced(files, cwd, secrets),
        *matching.named_in_residue(files, secrets, bench.spec.brief),
        *matching.fixed_copies(files, copies, secrets),
    ]
    more = len(lines) - MOST_LINES
    return lines[:MOST_LINES] + [f"And {more:,} more."] * (more > 0), stores if history is None else []
