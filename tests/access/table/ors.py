from apps.api.ors.urls import OF_AN_ENVIRONMENT
from tests.access.people import ANYBODY, LEADS, NOBODY, OPEN_LEAD, OWNER, SIGNED_IN, Secret
from tests.access.row import Row, TokenRow

MODEL = {"episode_id": "{model_episode.pk}"}
TRAIN = {"split": "train"}
ENVIRONMENTS = ("MimoCode", "MimoGeneral", "MimoMusic")

ROWS = [
    Row("ors:episodes", SIGNED_IN),
    Row("episodes:detail", NOBODY, **MODEL),
    Row("episodes:watch", OWNER | LEADS, **MODEL, shows=[Secret.ANSWER]),
    Row("episodes:watch_timeline", OWNER | OPEN_LEAD, **MODEL, shows=[Secret.ANSWER]),
    Row("api:watched_atif", OWNER | OPEN_LEAD, **MODEL, shows=[Secret.ANSWER]),
    TokenRow("ors:health", ANYBODY),
    TokenRow("ors:version", SIGNED_IN),
    TokenRow("ors:list_environments", SIGNED_IN),
    TokenRow("ors:tools", SIGNED_IN),
    TokenRow("ors:splits", SIGNED_IN),
    *(TokenRow("ors:tasks", SIGNED_IN, env=env, send=TRAIN) for env in ENVIRONMENTS),
    TokenRow("ors:num_tasks", SIGNED_IN, send=TRAIN),
    TokenRow("ors:task", SIGNED_IN, send={**TRAIN, "index": 0}),
    TokenRow("ors:task_range", SIGNED_IN, send=TRAIN),
    TokenRow("ors:create_session", SIGNED_IN),
    TokenRow("ors:create", OWNER, send={**TRAIN, "index": 0}),
    TokenRow("ors:prompt", OWNER, shows=[Secret.BRIEF]),
    TokenRow("ors:messages", OWNER, shows=[Secret.BRIEF]),
    TokenRow("ors:task_tools", OWNER),
    TokenRow("ors:call", OWNER, send={"name": "submit", "task_id": "{model_call.key}"}),
    TokenRow("ors:score_group", NOBODY),
    TokenRow("ors:ping", OWNER),
    # Deleting is harmless if repeated, so a session that is not one's own gets the same answer.
    TokenRow("ors:delete", SIGNED_IN),
    TokenRow("ors:delete_session", SIGNED_IN),
    *(TokenRow(f"ors:bare_{name}", ANYBODY) for name in OF_AN_ENVIRONMENT),
]
