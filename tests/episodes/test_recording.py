import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from apps.episodes import lifecycle
from apps.episodes.models import Episode, Purpose
from apps.episodes.terminals import asciicast, chunks, recording, screen, viewer
from apps.episodes.terminals.recording import INPUT, OUTPUT, RESIZE, Frame, Latest, Recording
from apps.episodes.terminals.screen import Screen
from tests.support.toys import code_task


@given(st.lists(st.integers(1, 9), min_size=1))
def test_modes_are_noticed_however_the_output_is_split(sizes):
    output, seen = b"a\x1b[?1049h\x1b[?1;2004hb\x1b[?25l\x1b[?25h\x1b[?9999h", Screen()
    for size in [*sizes, len(output)]:
        seen.feed(output[:size])
        output = output[size:]
    assert seen.modes == {"1049": True, "1": True, "2004": True, "25": True}


def test_a_replay_restores_modes_that_were_set_long_ago_and_starts_on_a_boundary():
    seen = Screen()
    seen.feed(b"\x1b[?1049h" + "中文字\n".encode() * screen.KEPT + b"\x1b[?25l")
    replay = seen.replay()
    assert replay.startswith(b"\x1b[?1049h\n") and replay.decode().count("[?25l") == 1
    assert len(replay) < screen.KEPT + 20


@given(st.lists(st.binary(min_size=1, max_size=20)), st.integers(1, 50))
def test_thinned_output_is_its_end_and_says_how_much_is_left_out(pieces, limit):
    latest, whole = Latest(), b"".join(pieces)
    for piece in pieces:
        latest.add(Frame(0, OUTPUT, piece), limit)
    kept = [frame.data for frame in latest.frames()]
    if len(whole) > limit:
        assert b"[%d bytes" % (len(whole) - limit) in kept.pop(0)
    assert b"".join(kept) == whole[-limit:]


def test_past_its_budget_a_recording_thins_output_and_keeps_all_input():
    spent = Recording(0, recording.FULL_BUDGET)
    spent.add(INPUT, b"yes\r")
    spent.add(OUTPUT, b"y" * 10**6)
    assert [(frame.kind, len(frame.data)) for frame in spent.take()][::2] == [(INPUT, 4), (OUTPUT, 65536)]


def test_endless_input_ends_the_recording_with_a_mark():
    spent = Recording(0, recording.TOTAL_LIMIT - 100)
    spent.add(INPUT, b"x" * 100)
    assert b"ends here, at its limit of 256 MB" in spent.take()[-1].data
    spent.add(INPUT, b"x")
    spent.add(OUTPUT, b"x")
    assert spent.take() == []


def test_endless_output_stops_being_recorded_until_somebody_types():
    spent = Recording(0, recording.FULL_BUDGET + recording.THIN_BUDGET)
    spent.add(OUTPUT, b"y" * 10**6)
    assert spent.take() == []
    spent.add(INPUT, b"\x03")
    note, output, key = spent.take()
    assert (b"934,464 bytes" in note.data, len(output.data), key.data) == (True, 65536, b"\x03")
    spent.add(OUTPUT, b"# ")
    assert [frame.data for frame in spent.take()] == [b"# "]


def test_a_recording_is_the_same_asciicast_before_and_after_its_chunks_are_merged(db, annotator):
    terminal = lifecycle.start(code_task(), annotator, Purpose.PRACTICE).terminals.get()
    first = [Frame(0.5, RESIZE, b"80x24"), Frame(1, INPUT, b"a"), Frame(1.25, OUTPUT, b"a\xe4")]
    for frames in (first, [Frame(2, OUTPUT, b"\xb8\xad\xff")]):
        chunks.store([chunks.Piece(terminal, frames, {})])
    header, *events = map(json.loads, asciicast.lines(terminal))
    assert (header["version"], header["width"], header["height"]) == (2, 100, 30)
    assert events == [[0.5, "r", "80x24"], [1, "i", "a"], [1.25, "o", "a"], [2, "o", "中\ufffd"]]
    slow = asciicast.lines(terminal)
    begun = [next(slow), next(slow)]
    Episode.objects.update(ended_at=timezone.now() - timedelta(days=1))
    chunks.merge_finished()
    assert terminal.chunks.count() == 1
    assert list(map(json.loads, asciicast.lines(terminal))) == [header, *events]
    assert list(map(json.loads, [*begun, *slow])) == [header, *events]


def test_a_tab_that_stops_acknowledging_is_sent_a_window_and_later_skips_to_the_present():
    async def drain(tab):
        messages = []
        while True:
            waiting = asyncio.ensure_future(tab.next())
            await asyncio.sleep(0)
            if waiting.cancel():
                return messages
            messages.append(waiting.result())

    async def watch():
        tab = viewer.Viewer(lambda: (b"now", 80, 24))
        greeting = await drain(tab)
        sent = 0
        for _ in range(100):
            tab.show(b"y" * 100_000)
            sent += sum(map(len, await drain(tab)))
        tab.acknowledge(sent)
        return greeting, sent, await drain(tab)

    with ThreadPoolExecutor() as thread:  # Playwright may hold this thread's event loop
        greeting, sent, later = thread.submit(asyncio.run, watch()).result()
    assert greeting == later == [{"type": "replay", "cols": 80, "rows": 24}, b"now", {"type": "live"}]
    assert viewer.WINDOW <= sent < viewer.WINDOW + viewer.FRAME
