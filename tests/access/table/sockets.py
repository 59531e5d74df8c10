from tests.access.people import NOBODY, OPEN_LEAD, OWNER
from tests.access.row import Row

EPISODE = "socket:ws/episodes/<uuid:episode_id>/"
LIVE = {"episode_id": "{live_episode.pk}"}

ROWS = [
    Row(EPISODE, OWNER),
    Row(EPISODE, OWNER, **LIVE),
    Row(f"{EPISODE}systems/", OWNER, **LIVE),
    Row(f"{EPISODE}terminals/<int:number>/", OWNER, **LIVE),
    Row(f"{EPISODE}watch/", OPEN_LEAD, **LIVE),
    Row(f"{EPISODE}watch/terminals/<int:number>/", OPEN_LEAD, **LIVE),
    Row("socket:", NOBODY),
]
