"""A lead's sockets on somebody else's episode. They carry nothing inward but acknowledgements."""

from typing import Any

from apps.accounts.sockets import socket_user
from apps.episodes import watching
from apps.episodes.consumers.state import EpisodeConsumer
from apps.episodes.consumers.terminal import TerminalConsumer
from apps.episodes.models import Episode
from apps.episodes.views.watching import state


def _watched(scope: dict[str, Any]) -> Episode | None:
    user = socket_user(scope)
    return watching.look(user, scope["url_route"]["kwargs"]["episode_id"]) if user else None


class WatchedEpisodeConsumer(EpisodeConsumer):
    def own_episode(self) -> Episode | None:
        return _watched(self.scope)

    def status(self) -> dict[str, Any] | None:
        user = socket_user(self.scope)
        episode = watching.look(user, self.route["episode_id"]) if user else None
        return state(user, episode) if user and episode else None


class WatchedTerminalConsumer(TerminalConsumer):
    read_only = True

    def own_episode(self) -> Episode | None:
        return _watched(self.scope)
