import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from apps.sandboxes.errors import NotRunning


def test_pausing_while_commands_start_leaves_a_container_that_answers(box):
    def run():
        with suppress(NotRunning):
            assert box.run(["true"]).ok

    with ThreadPoolExecutor(3) as pool:
        for milliseconds in range(0, 150, 15):
            commands = [pool.submit(run) for _ in range(3)]
            time.sleep(milliseconds / 1000)
            box.pause()
            assert box.status() == "paused"
            box.unpause()
            for command in commands:
                command.result()
