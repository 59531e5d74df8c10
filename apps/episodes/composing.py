"""What the composer's workbench asks of an episode: saving the piece, reading it, and the live checks."""

import hashlib
from typing import Any

from apps.episodes import answers, events, lifecycle
from apps.episodes.errors import Refused
from apps.episodes.models import Episode, State
from apps.episodes.transitions import changing, require
from apps.grading import versions
from apps.grading.graders.abc import analysis, performance, reading, report
from apps.grading.graders.abc.options import MusicOptions
from apps.grading.graders.abc.outline import outline_of
from apps.jobs.errors import Failure
from apps.tasks.music import corrections
from apps.tasks.music.constraints import Constraints
from apps.tasks.specs import MusicSpec


class Stale(Failure):
    code = "changed"


class TooLong(Refused):
    code = "too_large"


def require_piece(episode: Episode, *states: State) -> None:
    if not isinstance(episode.revision.spec, MusicSpec):
        raise Failure("Only a music task has a piece.")
    require(episode, *states)


def constraints_for(episode: Episode) -> Constraints:
    """They give the brief away, and so are withheld whenever it is."""
    require_piece(episode, State.ACTIVE, State.SUBMITTING)
    return corrections.current(episode.revision)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def save(episode: Episode, text: str, based_on: str) -> str:
    """`based_on` is the digest of the saved text that this one is an edit of. Gives the new digest."""
    with changing(episode):
        require_piece(episode, State.ACTIVE)
        if text != episode.answer and based_on != digest_of(episode.answer):
            raise Stale("The piece was changed in another tab, so this version was not saved.")
        answers.write(episode, text)
        digest = digest_of(episode.answer)
    lifecycle.mark_present(episode)
    return digest


def switch_live_checks(episode: Episode, on: bool) -> None:
    with changing(episode):
        require_piece(episode, State.ACTIVE, State.PAUSED, State.STOPPED)
        if on != episode.live_checks:
            episode.live_checks = on
            events.log(episode, "live_checks", on=on)


def read(episode: Episode, text: str) -> dict[str, Any]:
    """An empty page gets no report, so that one can still switch the checks off without having seen any."""
    require_piece(episode, State.ACTIVE)
    if len(text) > answers.TEXT_LIMIT:
        raise TooLong(f"A piece holds at most {answers.TEXT_LIMIT:,} characters. Shorten it.")
    checked = None
    if episode.live_checks and text.strip():
        options = MusicOptions(**versions.current(episode.task.family).options)
        checked = analysis.analyse(text, constraints_for(episode), options)
    score = checked.score if checked else reading.read(text)
    played = performance.as_json(score)
    outline = [] if played["refusal"] else outline_of(score)
    found = report.as_json(checked) if checked and _may_see_checks(episode) else None
    return {"performance": played, "outline": outline, "report": found, "live_checks": episode.live_checks}


def _may_see_checks(episode: Episode) -> bool:
    """They may have been switched off while the piece was read. If not, the episode has now seen them."""
    episode.refresh_from_db(fields=["live_checks", "saw_live_checks"])
    if episode.live_checks and not episode.saw_live_checks:
        with changing(episode):
            require(episode, State.ACTIVE)
            if episode.live_checks and not episode.saw_live_checks:
                episode.saw_live_checks = True
                events.log(episode, "live_checks_seen", events.CONSOLE)
    return episode.live_checks
