"""The event log's tool calls and happenings as steps."""

from collections.abc import Iterable, Sequence

from apps.api.ors.performing import INTERRUPTED
from apps.api.trajectories.atif import Json
from apps.api.trajectories.exporting import writes
from apps.api.trajectories.exporting.drafts import Call, Draft
from apps.episodes.models import Event

TOLD = {
    "continued": "The episode began with the submitted work of {author}.",
    "previewed": "The solver read {path} in the document viewer.",
    "downloaded": "The solver downloaded {path}.",
    "restarted": "The solver restarted the sandbox. Its processes ended, and its files were kept.",
    "stopped": "The episode was stopped. {reason}",
    "gave_up": "The episode was given up.",
    "expired": "The episode expired without a grade.",
    "failed": "The episode did not start. {reason}",
}
CAVEATS = {"continued": {"continued": "The steps that made that work are not in this trajectory."}}


def drafts_of(events: Sequence[Event], *, by_hand: bool) -> Iterable[Draft]:
    since = 0.0
    for event in events:
        at = event.created_at.timestamp()
        if event.kind == "tool":
            yield _tool(event, since, by_hand)
            since = at
        elif event.kind == "uploaded":
            yield writes.upload(at, event.data)
        elif event.kind == "reverted":
            yield writes.revert(at, event.data)
        elif event.kind == "call_failed":
            yield _failed_call(at, event.data)
        elif event.kind in TOLD:
            message = TOLD[event.kind].format_map(event.data)
            yield Draft(
                at, "system", message, extra={"event": event.kind}, caveats=CAVEATS.get(event.kind, {})
            )


def _tool(event: Event, since: float, by_hand: bool) -> Draft:
    at, data = event.created_at.timestamp(), event.data
    if data["error"] and data["name"] == "create" and (by_hand or "file_text" not in data["arguments"]):
        # The editor refuses to save over a change that it has not seen, which the tool would not.
        # Text that is too large to save is not in the log either.
        return Draft(
            at, "system", f"A save did not go through. {data['output']}", extra={"event": "save_failed"}
        )
    facts = {"exit_code": data["exit_code"]} if "exit_code" in data else {}
    if data["error"]:
        facts["error"] = True
    call = Call(data["name"], data["arguments"], data["output"], facts)
    return Draft(at, calls=[call], span=(since, at) if data["name"] == "bash" else None)


def _failed_call(at: float, data: Json) -> Draft:
    extra = {"event": "call_failed", "request": data["text"]}
    caveats = {"unfinished": INTERRUPTED} if data["reason"] == INTERRUPTED else {}
    return Draft(at, "system", f"A call failed. {data['reason']}", extra=extra, caveats=caveats)


def without_autosaves(drafts: Iterable[Draft]) -> list[Draft]:
    """Of saves of one file with nothing between them, the last is enough."""
    kept: list[Draft] = []
    for draft in sorted(drafts, key=lambda each: each.at):
        if kept and _saved(draft) and _saved(draft) == _saved(kept[-1]):
            draft.extra["saves"] = kept.pop().extra.get("saves", 1) + 1
        kept.append(draft)
    return kept


def _saved(draft: Draft) -> str | None:
    is_save = [call.name for call in draft.calls] == ["create"] and "action" not in draft.extra
    return draft.calls[0].arguments["path"] if is_save else None
