import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer

from apps.accounts.sockets import socket_users
from apps.episodes.models import Episode

REFRESH_SECONDS = 3


class OwnerConsumer(AsyncWebsocketConsumer):
    """A socket that only the episode's solver may hold, unless `own_episodes` is overridden."""

    tasks: tuple[asyncio.Task[None], ...] = ()
    episodes = Episode.objects.select_related("job", "sandbox")  # as much of one as the socket reads

    async def __call__(
        self, scope: dict[str, Any], receive: Callable[[], Awaitable[Any]], send: object
    ) -> None:
        # No socket has a channel of its own, so none depends on Redis. With only the socket to wait for, a
        # keystroke is also spared the task that Channels would make for each message.
        self.scope, self.base_send = scope, send
        with suppress(StopConsumer):
            while True:
                await self.dispatch(await receive())

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first tidy database connections on one shared thread, and a keystroke would wait
        # for it. All database work here goes through `off_loop`, which tidies its own.
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        for task in self.tasks:
            task.cancel()
        await super().websocket_disconnect(message)

    def own_episode(self) -> Episode | None:
        return self.own_episodes([self])[0]

    @classmethod
    def own_episodes(cls, sockets: Sequence["OwnerConsumer"]) -> list[Episode | None]:
        ids = [socket.route["episode_id"] for socket in sockets]
        users = socket_users([socket.scope for socket in sockets])
        found = cls.episodes.in_bulk(ids)
        return [
            episode if user and episode and episode.is_held_by(user) else None
            for user, episode in zip(users, map(found.get, ids), strict=True)
        ]

    @property
    def route(self) -> dict[str, Any]:
        return self.scope["url_route"]["kwargs"]

    def run_beside(self, work: Coroutine[None, None, None]) -> None:
        """The socket closes when the work ends, so that the page connects again and is checked again."""

        async def run() -> None:
            try:
                await work
            except Exception:
                await self.close(4500)
                raise
            await self.close()

        self.tasks += (asyncio.create_task(run()),)


class NoSuchSocket(OwnerConsumer):
    async def connect(self) -> None:
        await self.close()
