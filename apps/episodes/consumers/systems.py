import asyncio
import json
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from apps.episodes import calls, systems
from apps.episodes.consumers.owner import REFRESH_SECONDS, OwnerConsumer
from apps.episodes.loop import off_loop
from apps.episodes.models import Episode, State
from apps.jobs.errors import Failure
from apps.sandboxes.errors import SandboxError

BATCH = 100
MOST_AT_ONCE = 8


class Request(BaseModel):
    type: Literal["call"]
    key: str = Field(min_length=1, max_length=100)
    system: str = Field(max_length=200)
    tool: str = Field(max_length=200)
    arguments: dict[str, Any] | str = {}


class SystemsConsumer(OwnerConsumer):
    async def connect(self) -> None:
        self.calling: set[asyncio.Task[None]] = set()
        self.reporting = asyncio.Lock()
        self.reported = 0  # the sequence number of the last event sent
        self.last_call = 0  # and that call's own number
        if not await off_loop(self.active_episode):
            await self.close()
            return
        await self.accept()
        self.run_beside(self.follow())

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            request = Request.model_validate_json(text_data or "")
        except ValidationError:
            await self.tell("refused", key="", error="A call needs a key, a system, a tool and arguments.")
            return
        if len(self.calling) >= MOST_AT_ONCE:
            await self.tell(
                "refused", key=request.key, error=f"{MOST_AT_ONCE} calls are running. Wait for one."
            )
            return
        # Not cancelled when the socket closes: the tool runs regardless, and its call must be logged.
        task = asyncio.create_task(self.call(request))
        self.calling.add(task)
        task.add_done_callback(self.calling.discard)

    async def call(self, request: Request) -> None:
        try:
            if not (episode := await off_loop(self.active_episode)):
                raise Failure("The episode is not in progress.")
            made = await off_loop(
                systems.mcp_call, episode, request.system, request.tool, request.arguments, key=request.key
            )
        except Failure as failure:
            await self.tell("refused", key=request.key, error=str(failure))
            return
        await self.report(episode)
        await self.tell("called", key=request.key, number=made["number"])

    async def follow(self) -> None:
        try:
            if episode := await off_loop(self.active_episode):
                await self.tell("catalogue", systems=await off_loop(systems.catalogue, episode))
                await self.report(episode, even_if_none=True)
            while episode := await off_loop(self.active_episode):
                await self.report(episode)
                await off_loop(calls.await_next, episode, self.last_call, REFRESH_SECONDS)
        except SandboxError as error:
            if await off_loop(self.active_episode):
                await self.tell("error", error=str(error))
        except Failure:
            return  # the episode left the active state between two looks

    async def report(self, episode: Episode, *, even_if_none: bool = False) -> None:
        async with self.reporting:
            while (found := await off_loop(self.unreported, episode)) or even_if_none:
                even_if_none = False
                await self.tell("calls", calls=found)

    def unreported(self, episode: Episode) -> list[dict[str, Any]]:
        found = []
        for event in calls.logged(episode).filter(sequence__gt=self.reported)[:BATCH]:
            self.reported, self.last_call = event.sequence, event.data["number"]
            found.append(calls.summary(event.data))
        return found

    def active_episode(self) -> Episode | None:
        episode = self.own_episode()
        working = episode and episode.state == State.ACTIVE and episode.sandbox and episode.sandbox.folder_id
        return episode if working else None

    async def tell(self, kind: str, **message: Any) -> None:
        await self.send(json.dumps({"type": kind, **message}))
