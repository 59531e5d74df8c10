from tests.access.people import LEADS, REVIEWERS, SIGNED_IN, Secret
from tests.access.row import Row

ROWS = [
    Row("tasks:list", SIGNED_IN),
    Row("tasks:list", SIGNED_IN, send={"q": "marked"}, shows=[Secret.BRIEF]),
    Row("tasks:random", SIGNED_IN),
    Row("tasks:detail", SIGNED_IN, shows=[Secret.BRIEF]),
    Row("tasks:detail", SIGNED_IN, task_id="{code.pk}"),
    Row("tasks:detail", SIGNED_IN, task_id="{terminal.pk}"),
    Row("tasks:detail", SIGNED_IN, task_id="{music.pk}"),
    Row("tasks:correct", REVIEWERS),
    Row("tasks:undo_correction", REVIEWERS, entry_id=1),
    Row("tasks:imports", LEADS),
    Row("tasks:import_report", LEADS, import_id="{task_import.pk}"),
]
