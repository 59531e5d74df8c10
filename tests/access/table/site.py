from tests.access.people import ANYBODY, LEADS, OWNER, SIGNED_IN
from tests.access.row import Row

ROWS = [
    Row("home", SIGNED_IN),
    Row("health", ANYBODY),
    Row("grading:midi", SIGNED_IN),
    Row("jobs:progress", OWNER | LEADS, job_id="{job.pk}"),
    Row("jobs:cancel", OWNER | LEADS, job_id="{job.pk}"),
]
