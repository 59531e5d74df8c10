"""Two-way streams of messages between processes, which lose and reorder nothing if Redis restarts.

Each process subscribes to one Redis channel of its own. Messages are numbered, taken only in order, and sent
again until they are acknowledged, so Redis need keep nothing. The channel layer would promise none of this.
"""

import asyncio
import logging
import struct
from collections import deque
from collections.abc import Callable
from enum import IntEnum
from itertools import islice
from uuid import uuid4

import redis.asyncio
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from apps.sandboxes.box import MIB

logger = logging.getLogger(__name__)

# The link, the sender, the kind, this message's number, and how many the sender has received.
HEADER = struct.Struct("<16s32sBQQ")
WINDOW = MIB  # sent and not yet acknowledged: well under what Redis buffers for a subscriber
OVERHEAD = 200  # what a waiting message costs beyond its length
TICK_SECONDS = 0.5
STALLED_TICKS, DEAF_TICKS, DEAD_TICKS = 6, 10, 60


class Kind(IntEnum):
    BYTES = 0
    TEXT = 1
    END = 2
    PULSE = 3  # only an acknowledgement
    UNKNOWN = 4  # the sender has no such link


class Link:
    def __init__(self, exchange: "Exchange", peer: str, key: bytes) -> None:
        self.peer, self.key, self._exchange = peer, key, exchange
        self.on_message: Callable[[bytes | str | None], object] = lambda message: None  # None is the last
        self.on_stall: Callable[[], None] = lambda: None
        self.waiting = 0  # the size of what is not yet acknowledged
        self.has_room = asyncio.Event()
        self.has_room.set()
        self._queue: deque[tuple[Kind, bytes]] = deque()
        self._acknowledged = self._acknowledged_at_tick = self._received = 0
        self._sent = self._sent_size = 0  # of the queue, from its start
        self._owed = self._silent = self._unanswered = 0
        self._ending = False

    def send(self, message: bytes | str) -> None:
        self._add(*((Kind.BYTES, message) if isinstance(message, bytes) else (Kind.TEXT, message.encode())))

    def end(self) -> None:
        """What was sent before still arrives."""
        self._add(Kind.END, b"")
        self._ending = True

    def drop(self) -> None:
        if self._exchange.links.pop(self.key, None):
            self._ending = True
            self.has_room.set()
            self.on_message(None)

    def _add(self, kind: Kind, data: bytes) -> None:
        if not self._ending:
            self._queue.append((kind, data))
            self.waiting += len(data) + OVERHEAD
            self._push()

    def _push(self) -> None:
        for kind, data in islice(self._queue, self._sent, None):
            if self._sent_size >= WINDOW:
                break
            self._post(kind, self._acknowledged + self._sent, data)
            self._sent += 1
            self._sent_size += len(data) + OVERHEAD
        if self.waiting < WINDOW:
            self.has_room.set()
        else:
            self.has_room.clear()

    def _post(self, kind: Kind, number: int = 0, data: bytes = b"") -> None:
        self._owed = 0
        self._exchange.post(self.peer, self.key, kind, number, self._received, data)

    def hear(self, kind: int, number: int, received: int, data: bytes) -> None:
        if kind == Kind.UNKNOWN:
            if self._acknowledged or self._received:  # or the first message has yet to arrive
                self.drop()
            return
        self._silent = self._unanswered = 0
        while self._acknowledged < received:
            size = len(self._queue.popleft()[1]) + OVERHEAD
            self._acknowledged += 1
            self.waiting -= size
            if self._sent:
                self._sent, self._sent_size = self._sent - 1, self._sent_size - size
        if kind != Kind.PULSE and number == self._received:
            self._received += 1
            self._owed += len(data) + OVERHEAD
            if kind == Kind.END:
                self.drop()
                return
            self.on_message(data if kind == Kind.BYTES else data.decode())
        self._push()
        if self._owed >= WINDOW // 4:
            self._post(Kind.PULSE)

    def tick(self, *, hearing: bool) -> None:
        """Silence is held against the peer only while this process can hear."""
        self._silent += 1
        self._unanswered = self._unanswered + 1 if hearing else 0
        if self._unanswered > DEAD_TICKS:
            self.drop()
            return
        if self._silent % STALLED_TICKS == 0:
            self.on_stall()
        if self._acknowledged < self._acknowledged_at_tick and self._silent <= 2:
            self._sent = self._sent_size = 0  # the peer is there, and lacks something
            self._push()
        self._acknowledged_at_tick = self._acknowledged + self._sent
        self._post(Kind.PULSE)


class Exchange:
    def __init__(self, url: str, name: str, on_link: Callable[[Link], None]) -> None:
        self._url, self._name, self._on_link = url, name, on_link
        self.links: dict[bytes, Link] = {}
        self._outgoing: list[tuple[str, bytes]] = []
        self._posted = asyncio.Event()
        self._connected = False
        self._deaf = 0

    def open(self, peer: str) -> Link:
        link = Link(self, peer, uuid4().bytes)
        self.links[link.key] = link
        return link

    def post(
        self, peer: str, key: bytes, kind: Kind, number: int = 0, received: int = 0, data: bytes = b""
    ) -> None:
        if self._connected:
            header = HEADER.pack(key, self._name.encode(), kind, number, received)
            self._outgoing.append((_channel(peer), header + data))
            self._posted.set()

    async def run(self) -> None:
        connection = asyncio.create_task(self._connect())
        try:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                self._deaf += 1
                for link in list(self.links.values()):
                    link.tick(hearing=self._connected and self._deaf <= 2)
                self.post(self._name, bytes(16), Kind.UNKNOWN)  # to hear whether Redis still delivers
                if connection.done() or self._deaf > DEAF_TICKS:
                    connection.cancel()
                    await asyncio.wait([connection])
                    self._deaf = 0
                    connection = asyncio.create_task(self._connect())
        finally:
            connection.cancel()

    async def _connect(self) -> None:
        try:
            async with (
                redis.asyncio.from_url(self._url, retry=Retry(NoBackoff(), 0)) as client,
                client.pubsub(ignore_subscribe_messages=True) as subscription,
                asyncio.TaskGroup() as tasks,
            ):
                await subscription.subscribe(_channel(self._name))
                self._connected = True
                tasks.create_task(self._keep_sending(client))
                async for message in subscription.listen():
                    self._hear(message["data"])
        except Exception as error:
            logger.info("No terminal can be relayed through Redis: %r", error)
        finally:
            self._connected = False
            self._outgoing.clear()

    async def _keep_sending(self, client: redis.asyncio.Redis) -> None:
        while await self._posted.wait():
            self._posted.clear()
            packets, self._outgoing = self._outgoing, []
            together = client.pipeline(transaction=False)
            for channel, packet in packets:
                together.publish(channel, packet)
            await together.execute()

    def _hear(self, packet: bytes) -> None:
        self._deaf = 0
        key, sender, kind, number, received = HEADER.unpack_from(packet)
        if (link := self.links.get(key)) is None:
            peer = sender.rstrip(b"\0").decode()
            if kind != Kind.TEXT or number or received:
                if kind != Kind.UNKNOWN:
                    self.post(peer, key, Kind.UNKNOWN)
                return
            link = self.links[key] = Link(self, peer, key)
            self._on_link(link)
        link.hear(kind, number, received, packet[HEADER.size :])


def _channel(name: str) -> str:
    return f"mimo-console.terminals.{name}"
