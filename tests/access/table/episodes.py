from tests.access.people import LEADS, NOBODY, OPEN_LEAD, OPEN_REVIEWER, OWNER, SIGNED_IN, Secret
from tests.access.row import Row

OPEN = {"episode_id": "{open_episode.pk}"}
CODE = {"episode_id": "{code_episode.pk}"}
MUSIC = {"episode_id": "{music_episode.pk}"}
REVEALED = {"episode_id": "{reviewers_episode.pk}", "step_id": "{reviewers_step.pk}"}
WORKBENCH = """
    status brief present pause resume restart give_up submit regrade notes revert preview assess
    piece_digests reading live_checks checklist skeleton
    folder find file digests upload download changes add_terminal close_terminal recording
    documents open_document document_part search_documents
"""

ROWS = [
    Row("episodes:list", SIGNED_IN),
    Row("episodes:start", SIGNED_IN, task_id="{music.pk}", send={"purpose": "practice"}),
    Row("episodes:detail", OWNER, shows=[Secret.ANSWER, Secret.NOTES]),
    Row("episodes:detail", OWNER, **CODE),
    Row("episodes:detail", OWNER, **MUSIC),
    Row("episodes:detail", OWNER, **OPEN),
    Row("episodes:status", OWNER),
    Row("episodes:status", OWNER, **CODE),
    *(Row(f"episodes:{name}", OWNER, **OPEN) for name in WORKBENCH.split()),
    Row("episodes:piece", OWNER, **OPEN, shows=[Secret.ANSWER]),
    Row("episodes:call", OWNER, shows=[Secret.CALL]),
    Row("episodes:call_table", OWNER, shows=[Secret.CALL]),
    # Revealing takes both the episode and the role.
    Row("episodes:reveal", NOBODY, **CODE),
    Row("episodes:step", NOBODY, **CODE),
    Row("episodes:step_output", NOBODY, **CODE),
    Row("episodes:reveal", OPEN_REVIEWER, **REVEALED),
    Row("episodes:step", OPEN_REVIEWER, **REVEALED, shows=[Secret.TESTS]),
    Row("episodes:step_output", OPEN_REVIEWER, **REVEALED, shows=[Secret.TESTS]),
    Row("episodes:watch", LEADS, shows=[Secret.ANSWER, Secret.NOTES]),
    Row("episodes:watch", LEADS, **OPEN),
    Row("episodes:watch_status", OPEN_LEAD, **OPEN),
    Row("episodes:watch_changes", OPEN_LEAD, **OPEN),
    Row("episodes:watch_answer", OPEN_LEAD, **OPEN),
    Row("episodes:watch_piece", OPEN_LEAD, **OPEN, shows=[Secret.ANSWER]),
    Row("episodes:watch_timeline", OPEN_LEAD),
    Row("episodes:watch_calls", OPEN_LEAD, shows=[Secret.CALL]),
    Row("episodes:watch_recording", OPEN_LEAD),
]
