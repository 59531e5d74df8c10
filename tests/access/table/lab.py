from tests.access.people import LEADS, OPEN_LEAD
from tests.access.row import Row


def lab(name, **terms):
    """For leads. One who has not opened the task may be asked to, and is shown nothing hidden."""
    return Row(f"lab:{name}", OPEN_LEAD, asked=LEADS - OPEN_LEAD, **terms)


ROWS = [
    Row("lab:open", LEADS, send={"task": "{task.pk}", "next": "/"}),
]
