"""A tab's place at a terminal, which takes and gives its socket's messages."""

import json
from typing import Annotated, Literal, Protocol

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from apps.episodes.terminals.session import Session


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


class Seat(Protocol):
    holder: str  # the other process that holds the terminal, if any

    def receive(self, message: bytes | str) -> None: ...

    async def next(self) -> bytes | str | None:
        """Wait for the next message. None means that the socket should close."""

    def leave(self) -> None: ...


class LocalSeat:
    holder = ""

    def __init__(self, session: Session, *, read_only: bool) -> None:
        self._session, self._read_only = session, read_only
        self.viewer = session.join(watching=read_only)

    def receive(self, message: bytes | str) -> None:
        if isinstance(message, bytes):
            if not self._read_only:
                self._session.type(self.viewer, message)
            return
        try:
            control = CONTROL.validate_json(message)
        except ValidationError:
            self.viewer.tell(
                {"type": "notice", "text": "The terminal was sent a message that it does not know."}
            )
            return
        if isinstance(control, Acknowledge):
            self.viewer.acknowledge(control.bytes)
        elif not self._read_only:
            self._session.resize(self.viewer, control.cols, control.rows)

    async def next(self) -> bytes | str | None:
        message = await self.viewer.next()
        return json.dumps(message) if isinstance(message, dict) else message

    def leave(self) -> None:
        self._session.leave(self.viewer)
