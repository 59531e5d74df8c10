import asyncio
import json
from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from apps.episodes import lifecycle
from apps.episodes.consumers.owner import REFRESH_SECONDS, OwnerConsumer
from apps.episodes.loop import off_loop
from apps.episodes.models import State
from apps.episodes.terminals.recorder import recorder
from apps.episodes.terminals.session import Session
from apps.episodes.terminals.viewer import Viewer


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
    read_only = False

    async def connect(self) -> None:
        terminal_id = await off_loop(self.own_terminal)
        self.session = await recorder.session(terminal_id) if terminal_id else None
        if self.session is None:
            await self.close()
            return
        self.viewer = self.session.join(redraw=not self.read_only)
        await self.accept()
        self.run_beside(self.pump())
        self.run_beside(self.keep_checking())

    async def disconnect(self, code: int) -> None:
        if self.session:
            self.session.leave(self.viewer)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self.session is None or (bytes_data and self.read_only):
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
        if isinstance(control, Acknowledge):
            self.viewer.acknowledge(control.bytes)
        elif not self.read_only:
            self.session.resize(self.viewer, control.cols, control.rows)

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
