"""The workbench's sockets: one for an episode's state, and one for each terminal."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Annotated, Any, Literal

from channels.consumer import get_handler_name
from channels.exceptions import StopConsumer
from channels.generic.websocket import AsyncWebsocketConsumer
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from apps.accounts.sockets import socket_user
from apps.episodes import lifecycle, notices
from apps.episodes.loop import off_loop
from apps.episodes.models import Episode, State
from apps.episodes.status import status_of
from apps.episodes.terminals.recorder import recorder
from apps.episodes.terminals.session import Session
from apps.episodes.terminals.viewer import Viewer

REFRESH_SECONDS = 3


class OwnerConsumer(AsyncWebsocketConsumer):
    """A socket that only the episode's solver may hold."""

    tasks: tuple[asyncio.Task[None], ...] = ()

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first tidy database connections on one shared thread, and a keystroke would wait
        # for it. All database work here goes through `off_loop`, which tidies its own.
        await getattr(self, get_handler_name(message))(message)

    async def websocket_disconnect(self, message: dict[str, Any]) -> None:
        for task in self.tasks:
            task.cancel()
        await super().websocket_disconnect(message)

    def own_episode(self) -> Episode | None:
        user = socket_user(self.scope)
        episodes = Episode.objects.select_related("job", "sandbox").filter(solver=user)
        return episodes.filter(pk=self.route["episode_id"]).first() if user else None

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


class EpisodeConsumer(OwnerConsumer):
    async def connect(self) -> None:
        if not await off_loop(self.own_episode):
            await self.close()
            return
        self.changed = asyncio.Event()
        self.groups = [notices.group(self.route["episode_id"])]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()
        self.run_beside(self.report())

    async def episode_changed(self, message: dict[str, Any]) -> None:
        self.changed.set()

    async def report(self) -> None:
        while status := await off_loop(self.status):
            await self.send(json.dumps(status))
            with suppress(TimeoutError):
                await asyncio.wait_for(self.changed.wait(), REFRESH_SECONDS)
            self.changed.clear()

    def status(self) -> dict[str, Any] | None:
        episode = self.own_episode()
        return status_of(episode) if episode else None


class Resize(BaseModel):
    type: Literal["resize"]
    cols: int = Field(ge=1, le=1000)
    rows: int = Field(ge=1, le=500)


class Acknowledge(BaseModel):
    type: Literal["ack"]
    bytes: int = Field(ge=0)


CONTROL: TypeAdapter[Resize | Acknowledge] = TypeAdapter(
    Annotated[Resize | Acknowledge, Field(discriminator="type")]
)


class TerminalConsumer(OwnerConsumer):
    session: Session | None = None
    viewer: Viewer
    typed = False

    async def __call__(
        self, scope: dict[str, Any], receive: Callable[[], Awaitable[Any]], send: object
    ) -> None:
        # The channel layer drops messages, so terminal bytes never pass through it. With only the socket to
        # wait for, a keystroke is also spared the task that Channels would make for each message.
        self.scope, self.base_send = scope, send
        with suppress(StopConsumer):
            while True:
                await self.dispatch(await receive())

    async def connect(self) -> None:
        terminal_id = await off_loop(self.own_terminal)
        self.session = await recorder.session(terminal_id) if terminal_id else None
        if self.session is None:
            await self.close()
            return
        self.viewer = self.session.join()
        await self.accept()
        self.run_beside(self.pump())
        self.run_beside(self.keep_checking())

    async def disconnect(self, code: int) -> None:
        if self.session:
            self.session.leave(self.viewer)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.session is None:
            return
        if bytes_data:
            self.session.type(self.viewer, bytes_data)
            # What begins with Escape may be the terminal answering a program, with nobody there.
            self.typed = self.typed or not bytes_data.startswith(b"\x1b")
            return
        try:
            control = CONTROL.validate_json(text_data or "")
        except ValidationError:
            self.viewer.tell(
                {"type": "notice", "text": "The terminal was sent a message that it does not know."}
            )
            return
        if isinstance(control, Resize):
            self.session.resize(self.viewer, control.cols, control.rows)
        else:
            self.viewer.acknowledge(control.bytes)

    async def pump(self) -> None:
        while (message := await self.viewer.next()) is not None:
            if isinstance(message, bytes):
                await self.send(bytes_data=message)
            else:
                await self.send(json.dumps(message))

    async def keep_checking(self) -> None:
        while True:
            await asyncio.sleep(REFRESH_SECONDS)
            present, self.typed = self.typed, False
            if not await off_loop(self.own_terminal, present):
                return

    def own_terminal(self, present: bool = False) -> int | None:
        episode = self.own_episode()
        if episode is None or episode.state != State.ACTIVE:
            return None
        if present:
            lifecycle.mark_present(episode)
        terminals = episode.terminals.filter(number=self.route["number"], closed_at=None)
        return terminals.values_list("pk", flat=True).first()


class NoSuchSocket(AsyncWebsocketConsumer):
    async def connect(self) -> None:
        await self.close()
