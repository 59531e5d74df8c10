from tests.access.people import LEADS
from tests.access.row import Row

ROWS = [
    Row("agreement:overview", LEADS),
    Row("agreement:items", LEADS),
]
