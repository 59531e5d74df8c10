from apps.episodes import events
from apps.lab.stepping_in import shells
from tests.access.people import LEADS, OPEN_LEAD, Secret
from tests.access.row import Row
from tests.access.table.lab import lab


def shell(world):
    episode = shells.open_shell(world.grade, world.lead)
    rule = {"number": 1, "id": Secret.RUBRIC.value, "command": f"rule {Secret.RUBRIC.value}"}
    events.log(episode, "furnished", rules=[rule])
    return episode.pk


ROWS = [
    lab("debug"),
    lab("restart_from"),
    lab("databases"),
    Row("lab:shells", LEADS),
    Row("lab:shell", OPEN_LEAD, shell_id=shell),
    Row("lab:shell_guide", OPEN_LEAD, shell_id=shell, shows=[Secret.RUBRIC]),
    Row("lab:close_shell", OPEN_LEAD, shell_id=shell),
    Row("episodes:status", OPEN_LEAD, episode_id=shell),
]
