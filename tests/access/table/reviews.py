from tests.access.people import EXPOSED, LEADS, REVIEWERS, Secret
from tests.access.row import Row

MUSIC = {"item_id": "{music_item.pk}"}
IN_QUEUE = {"queue": "{queue.pk}"}
AFTER_A_VOTE = [Secret.JUDGE, Secret.VOTE]

ROWS = [
    Row("reviews:list", REVIEWERS),
    Row("reviews:queue", REVIEWERS),
    Row("reviews:pick", REVIEWERS, send={"submission": "{submission.pk}"}),
    Row("reviews:start", REVIEWERS),
    Row("reviews:end", REVIEWERS),
    Row("reviews:confirm", REVIEWERS),
    Row("reviews:item", REVIEWERS, send=IN_QUEUE, shows=[Secret.RUBRIC, Secret.ANCHOR, Secret.ANSWER]),
    Row("reviews:item", REVIEWERS, **MUSIC),
    Row("reviews:skip", REVIEWERS, send=IN_QUEUE),
    Row("reviews:vote", EXPOSED, send={"choice": "pass"}, discloses=AFTER_A_VOTE, shows=AFTER_A_VOTE),
    Row("reviews:vote", EXPOSED, **MUSIC, send={"choice": "5"}, discloses=AFTER_A_VOTE, shows=AFTER_A_VOTE),
    Row("reviews:vote", EXPOSED, send={"choice": "withdrawn"}),
    Row("reviews:evidence", EXPOSED, shows=[Secret.ANSWER]),
    Row("reviews:evidence", EXPOSED, **MUSIC, shows=[Secret.ANSWER]),
    Row("reviews:brief", EXPOSED, shows=[Secret.BRIEF]),
    Row("reviews:calls", EXPOSED, shows=[Secret.CALL]),
    Row("reviews:call", EXPOSED, sequence="{call.sequence}", shows=[Secret.CALL]),
    Row("reviews:documents", EXPOSED),
    Row("reviews:document_part", EXPOSED, send={"path": "../verifier_meta.json"}),
    Row("reviews:search_documents", EXPOSED, send={"q": "ties out"}, shows=[Secret.ANSWER]),
    Row("reviews:download", EXPOSED, send={"path": "answer.md"}, shows=[Secret.ANSWER]),
    Row("reviews:download", EXPOSED, send={"path": "../system/ledger/state.db"}),
    Row("reviews:new", LEADS),
    Row("reviews:count", LEADS),
    Row("reviews:change", LEADS, send={"action": "close"}),
    Row("reviews:disputes", LEADS),
    Row("reviews:settle", LEADS, send={"choice": "fail", "cause": "judge_error"}, shows=AFTER_A_VOTE),
]
