"""A lead's sockets on somebody else's episode. They carry nothing inward but acknowledgements."""

from collections.abc import Sequence

from apps.accounts.models import User
from apps.accounts.sockets import socket_users
from apps.episodes import watching
from apps.episodes.consumers.owner import OwnerConsumer
from apps.episodes.consumers.state import EpisodeConsumer
from apps.episodes.consumers.terminal import TerminalConsumer
from apps.episodes.models import Episode
from apps.episodes.status import Status
from apps.episodes.views.watching import state


def _watched(sockets: Sequence[OwnerConsumer]) -> list[tuple[User | None, Episode | None]]:
    users = socket_users([socket.scope for socket in sockets])
    return [
        (user, watching.look(user, socket.route["episode_id"]) if user else None)
        for socket, user in zip(sockets, users, strict=True)
    ]


class WatchingConsumer(OwnerConsumer):
    @classmethod
    def own_episodes(cls, sockets: Sequence[OwnerConsumer]) -> list[Episode | None]:
        return [episode for _, episode in _watched(sockets)]


class WatchedEpisodeConsumer(WatchingConsumer, EpisodeConsumer):
    @classmethod
    def statuses(cls, sockets: Sequence[OwnerConsumer]) -> list[Status | None]:
        return [state(user, episode) if user and episode else None for user, episode in _watched(sockets)]


class WatchedTerminalConsumer(WatchingConsumer, TerminalConsumer):
    read_only = True
