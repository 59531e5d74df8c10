from tests.access.people import ALL_BUT_THE_KEY, LEADS, OPEN_LEAD, OWNER, Secret
from tests.access.row import Row

SEND = {"kind": "trajectories", "format": "jsonl"}

ROWS = [
    Row("api:export", LEADS, send=SEND, discloses=ALL_BUT_THE_KEY, shows=[Secret.ANSWER, Secret.CALL]),
    Row("api:own_atif", OWNER, shows=[Secret.ANSWER, Secret.CALL]),
    Row("api:own_atif", OWNER, episode_id="{code_episode.pk}"),
    Row("api:own_atif", OWNER, episode_id="{music_episode.pk}"),
    Row("api:watched_atif", OPEN_LEAD, shows=[Secret.ANSWER, Secret.CALL]),
]
