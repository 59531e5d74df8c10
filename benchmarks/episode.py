"""Click to prompt, and Submit to result, in a real browser and beside a bare `docker run`."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import sync_playwright

from apps.sandboxes import local_images
from apps.sandboxes.engine import connection, private
from benchmarks.results import AT_MOST, Result, result
from tests.browser.workbench import Workbench
from tests.support import rows, toys
from tests.support.browser import launch
from tests.support.console import Console
from tests.support.engine import remove_what_was_made
from tests.support.needs import ROOT

HERE = Path(__file__).parent
LARGE_IMAGE = "mimo-console/bench-large:1"
START_ROUNDS = 15
SUBMIT_ROUNDS = {toys.IMAGE: 7, LARGE_IMAGE: 3}  # each round waits for the last archive
START_TARGET, SUBMIT_TARGET = 1.5, 4
REST_SECONDS = 2  # neither side is timed on the other's tidying up
IDLE = """\
import time
from apps.jobs.models import Job
while Job.objects.filter(state__in=Job.OPEN).exists():
    time.sleep(0.5)
"""


@dataclass(frozen=True)
class Desk:
    console: Console
    bench: Workbench
    image: str

    def start(self) -> float:
        self.bench.page.goto(f"{self.console.url}/tasks/toy-code/")
        time.sleep(REST_SECONDS)
        return self._time(self.bench.button("Start").click, "prompt")

    def submit(self) -> float:
        self.bench.run(toys.FIX)
        self.bench.button("Submit").click()
        time.sleep(REST_SECONDS)
        taken = self._time(lambda: self.bench.answer("Submit"), "result")
        if "hidden tests passed" not in self.bench.page.locator("#result").inner_text():
            raise RuntimeError("The right fix did not pass.")
        return taken

    def give_up(self) -> None:
        with self.bench.page.expect_navigation():
            self.bench.page.locator("[data-action=give-up]").first.dispatch_event("click")
            self.bench.answer("Give up")

    def wait_until_idle(self) -> None:
        self.console.run("shell", "--no-imports", "--command", IDLE)

    def _time(self, click: Callable[[], None], awaited: str) -> float:
        """By the page's own clock, from the click to the moment at which the awaited thing is drawn."""
        page = self.bench.page
        with (
            page.expect_console_message(lambda line: line.text.startswith("click ")) as began,
            page.expect_console_message(lambda line: line.text.startswith(f"{awaited} ")) as ended,
        ):
            click()
        return (int(ended.value.text.split()[1]) - int(began.value.text.split()[1])) / 1000


def start_speed() -> list[Result]:
    ours, theirs = [], []
    with _desk(toys.IMAGE) as desk:
        for _ in range(1 + START_ROUNDS):  # the first prepares the task
            ours.append(desk.start())
            desk.give_up()
            desk.wait_until_idle()
            theirs.append(_bare_run(desk.image))
    start, bare = statistics.median(ours[1:]), statistics.median(theirs[1:])
    detail = f"median {start:.2f} s, docker run {bare:.2f} s"
    return [result("start", start / bare, AT_MOST, START_TARGET, "× docker run", detail)]


def submit_speed() -> list[Result]:
    small, large = _submit_speed(toys.IMAGE), _submit_speed(LARGE_IMAGE)
    detail = f"small image {small[1]}; 300,000 files {large[1]}"
    return [result("submit", max(small[0], large[0]), AT_MOST, SUBMIT_TARGET, "× docker run", detail)]


def _submit_speed(image: str) -> tuple[float, str]:
    ours, tests, theirs = [], [], []
    with _desk(image) as desk:
        for _ in range(SUBMIT_ROUNDS[image]):
            desk.wait_until_idle()
            desk.start()
            tests.append(_tests_own_time(image))
            theirs.append(_bare_run(image))
            ours.append(desk.submit())
    whole, own, bare = map(statistics.median, (ours, tests, theirs))
    ratio = (whole - own) / bare
    return ratio, f"{ratio:.2f}×: median {whole:.2f} s, tests {own:.2f} s, docker run {bare:.2f} s"


def _bare_run(image: str) -> float:
    began = time.perf_counter()
    _docker_run(image, "true")
    return time.perf_counter() - began


def _tests_own_time(image: str) -> float:
    """Timed inside the container, so that none of the engine's time counts as the tests'."""
    spec = rows.spec_of(toys.code_row(), image)
    script = f"cd {spec.cwd} && {toys.FIX} && git apply && TIMEFORMAT=%R && time {spec.test_command}"
    return float(_docker_run("--interactive", image, "bash", "-c", script, stdin=spec.test_patch))


def _docker_run(*arguments: str, stdin: str = "") -> str:
    """Returns standard error."""
    return subprocess.run(
        ["docker", "run", "--rm", "--network", "none", *arguments],
        env={**os.environ, "DOCKER_HOST": connection.address().url},
        input=stdin,
        capture_output=True,
        text=True,
        check=True,
    ).stderr


@contextmanager
def _desk(image: str) -> Iterator[Desk]:
    private.ensure_running(create=True)
    local_images.ensure_built(toys.IMAGE, ROOT / "tests/support/toy")
    if image == LARGE_IMAGE:
        local_images.ensure_built(image, HERE / "large_image")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        console, row = Console(Path(folder, "home")), toys.code_row()
        mapping = dict.fromkeys(rows.mapping_for([row]), image)
        console.run("import_tasks", rows.write_dataset(Path(folder, "dataset"), [row], mapping))
        try:
            page = launch(playwright).new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(600_000)
            page.add_init_script(path=HERE / "stopwatch.js")
            page.goto(console.serve().link("bench"))
            yield Desk(console, Workbench(page), image)
        finally:
            console.stop()
            with connection.engine() as client:
                remove_what_was_made(client, [folder])
