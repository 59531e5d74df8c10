"""Time limits, measured on the episode's own clock."""

from apps.episodes import events, submitting
from apps.episodes.models import Episode, State
from apps.episodes.transitions import changing, enter

# A stopped sandbox cannot be frozen for grading. It is submitted as soon as it has been resumed.
WORKING = (State.ACTIVE, State.PAUSED)


def enforce() -> None:
    """Submit, as it stands, the work of everybody whose time is up."""
    for episode in Episode.objects.filter(state__in=WORKING, time_limit__isnull=False):
        if episode.is_out_of_time:
            with changing(episode):  # which takes an outage's time back
                if episode.state in WORKING and episode.is_out_of_time:
                    enter(episode, State.SUBMITTING)
                    events.log(episode, "time_up", events.CONSOLE)
                    submitting.hand_in(episode)
