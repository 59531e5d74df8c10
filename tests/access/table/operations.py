from tests.access.people import LEADS
from tests.access.row import Row

ROWS = [
    Row("operations:overview", LEADS),
    Row("operations:stop", LEADS, episode_id="{open_episode.pk}"),
]
