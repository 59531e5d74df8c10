from tests.access.people import LEADS, SIGNED_IN, Secret
from tests.access.row import Row

ROWS = [
    Row("batches:list", SIGNED_IN),
    Row("batches:detail", SIGNED_IN),
    Row("batches:next", SIGNED_IN),
    Row("batches:new", LEADS),
    Row("batches:edit", LEADS),
    Row("batches:close", LEADS),
    Row("batches:reopen", LEADS),
    Row("batches:dashboard", LEADS),
    Row("batches:by_task", LEADS, send={"show": "comments"}, shows=[Secret.NOTES]),
    Row("batches:baselines", LEADS),
    Row("batches:baselines_by_task", LEADS, send={"show": "rewards"}),
]
