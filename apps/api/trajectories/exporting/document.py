"""The whole document. It holds what the timeline holds, and nothing that is hidden from the solver."""

from collections.abc import Sequence
from importlib.metadata import version

from apps.api.ors import toolsets
from apps.api.trajectories.atif import DOCUMENT_EVENT, STEP_EVENT, VERSION, Json
from apps.api.trajectories.exporting import logged, submits, system_calls, typed
from apps.api.trajectories.exporting.drafts import Draft, numbered
from apps.api.trajectories.exporting.patch import patch_of
from apps.episodes.models import Episode, Event
from apps.episodes.terminals.commands import commands_of
from apps.grading.models import Grade, Origin
from apps.jobs.errors import Failure


def trajectory_of(episode: Episode) -> Json:
    """The caller decides who may have it: it tells the score, also one that is withheld."""
    events = list(episode.events.all())
    if document := next((event.data for event in events if event.kind == DOCUMENT_EVENT), None):
        return _as_imported(episode, document, events)
    steps = numbered(_drafts(episode, events))
    incomplete = [step["step_id"] for step in steps if "caveats" in step.get("extra", {})]
    return {
        "schema_version": VERSION,
        "session_id": str(episode.pk),
        "agent": _agent(episode),
        "steps": steps,
        "final_metrics": {"total_steps": len(steps)},
        "extra": {**_facts(episode), **_work(episode), "steps_with_caveats": incomplete},
    }


def _as_imported(episode: Episode, document: Json, events: Sequence[Event]) -> Json:
    """The file's own `extra` stays as it came, so that its reward is never taken for the console's."""
    steps = [event.data for event in events if event.kind == STEP_EVENT]
    extra = {**document.get("extra", {}), "task_id": episode.task_id, "family": episode.task.family}
    return {**document, "steps": steps, "extra": {**extra, "imported_as": _facts(episode)}}


def _drafts(episode: Episode, events: Sequence[Event]) -> list[Draft]:
    by_hand = episode.solver_id is not None
    drafts = list(logged.drafts_of(events, by_hand=by_hand))
    drafts += [typed.draft_of(command, episode.get_sandbox().cwd) for command in commands_of(episode)]
    drafts += [*system_calls.drafts_of(events, drafts), *submits.drafts_of(episode, events)]
    began = min([episode.created_at.timestamp(), *(draft.at for draft in drafts)])
    prompt = Draft(began, "user", toolsets.prompt(episode)[0]["text"])
    return [prompt, *(logged.without_autosaves(drafts) if by_hand else drafts)]


def _agent(episode: Episode) -> Json:
    definitions = []
    for name, tool in toolsets.of_family(episode.task.family).items():
        schema = tool.model_json_schema()
        about = " ".join(schema.pop("description").split())
        definitions.append(
            {"type": "function", "function": {"name": name, "description": about, "parameters": schema}}
        )
    return {
        "name": episode.origin,
        "version": version("mimo-console"),
        **({"model_name": episode.solver_name} if episode.origin == Origin.MODEL else {}),
        "tool_definitions": definitions,
    }


def _facts(episode: Episode) -> Json:
    grade = episode.grade
    return {
        "episode": str(episode.pk),
        "task_id": episode.task_id,
        "family": episode.task.family,
        "origin": episode.origin,
        "solver": episode.solver_name,
        "purpose": episode.purpose,
        "exposed": episode.exposed,
        "state": episode.state,
        "seconds": round(episode.seconds, 3),
        "status": grade and grade.status,
        "reward": grade.reward if grade and grade.status == Grade.Status.GRADED else None,
    }


def _work(episode: Episode) -> Json:
    work: Json = {"answer": episode.accepted.answer if episode.accepted else None, "patch": None}
    try:
        work["patch"] = patch_of(episode) if episode.sandbox else None
    except Failure as failure:
        work["no_patch"] = str(failure)
    return work
