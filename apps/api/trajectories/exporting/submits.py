"""Each submit as a step, with what came of it."""

from collections.abc import Sequence

from apps.api.trajectories.atif import Json
from apps.api.trajectories.exporting.drafts import Call, Draft, timestamp
from apps.episodes.models import Episode, Event

TIME_UP = "The time was up, and the console submitted the work as it stood."


def drafts_of(episode: Episode, events: Sequence[Event]) -> list[Draft]:
    """Without a sandbox, the answer is the submit's argument, and its edits go with it."""
    answers = {str(pk): answer for pk, answer in episode.submissions.values_list("pk", "answer")}
    drafts: list[Draft] = []
    edits: list[Json] = []
    waiting: Call | None = None
    for event in events:
        at, data = event.created_at.timestamp(), event.data
        if event.kind == "answer_saved":
            edits.append({"timestamp": timestamp(at), "diff": data["diff"]})
            edited_at = at
        elif event.kind in ("submit_requested", "time_up"):
            if event.kind == "time_up":
                drafts.append(Draft(at, "system", TIME_UP, extra={"event": event.kind}))
            waiting = Call("submit", {})
            drafts.append(Draft(at, calls=[waiting], extra={"edits": edits} if edits else {}))
            if event.kind == "time_up":
                drafts[-1].extra["forced"] = True
            edits = []
        elif waiting and event.kind == "submitted" and episode.sandbox is None:
            waiting.arguments["abc"] = answers[data["submission"]]
        elif waiting and event.kind == "graded":
            waiting.output, waiting.facts = (
                data["summary"],
                {name: data[name] for name in ("status", "reward")},
            )
            waiting = None
        elif waiting and event.kind == "submit_failed":
            waiting.output, waiting.facts = data["reason"], {"error": True}
            waiting = None
    if edits:
        message = "The solver wrote this answer, and did not submit it."
        drafts.append(Draft(edited_at, "system", message, observed=episode.answer, extra={"edits": edits}))
    return drafts
