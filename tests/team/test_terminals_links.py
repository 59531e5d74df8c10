"""Links between two exchanges, over a real Redis."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

import pytest

from apps.episodes.terminals import links
from apps.episodes.terminals.links import Exchange


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch):
    monkeypatch.setattr(links, "TICK_SECONDS", 0.05)


def run(coroutine):
    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        return thread.submit(asyncio.run, asyncio.wait_for(coroutine, 120)).result()


@asynccontextmanager
async def echoing(url):
    """A link whose far end sends everything back, what comes from it, and that end's task."""

    def echo(link):
        link.on_message = lambda message: message is None or link.send(message)

    near, far = Exchange(url, "near", echo), Exchange(url, "far", echo)
    tasks = [asyncio.create_task(each.run()) for each in (near, far)]
    heard = asyncio.Queue()
    while True:  # until both have subscribed
        link = near.open("far")
        link.on_message = heard.put_nowait
        link.send("hello")
        await asyncio.sleep(0.1)
        if not heard.empty():
            break
        link.on_message = lambda message: None
        link.drop()
    assert heard.get_nowait() == "hello"
    yield link, heard, tasks[1]
    for task in tasks:
        task.cancel()


def test_messages_arrive_once_and_in_order_across_restarts_of_redis(redis_server):
    sent = [b"%d " % n * 2000 if n % 3 else f"第{n}" for n in range(900)]

    async def talk():
        async with echoing(redis_server.url) as (link, heard, _):
            received = []
            for start in (0, 300, 600):
                for message in sent[start : start + 300]:
                    link.send(message)
                received.append(await heard.get())
                redis_server.stop()
                assert link.waiting > 0
                await asyncio.to_thread(redis_server.start)
            return received + [await heard.get() for _ in sent[3:]]

    assert run(talk()) == sent


def test_an_outage_stalls_a_link_and_only_a_silent_peer_ends_it(redis_server, monkeypatch):
    monkeypatch.setattr(links, "DEAD_TICKS", 20)

    async def talk():
        async with echoing(redis_server.url) as (link, heard, far):
            stalls = asyncio.Queue()
            link.on_stall = lambda: stalls.put_nowait(None)
            redis_server.stop()
            link.send(b"kept")
            for _ in range(links.DEAD_TICKS // links.STALLED_TICKS + 2):
                await stalls.get()
            await asyncio.to_thread(redis_server.start)
            first = await heard.get()
            far.cancel()
            return first, await heard.get()

    assert run(talk()) == (b"kept", None)
