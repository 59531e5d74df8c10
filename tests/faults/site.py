"""A running console with small sandboxes, and the means to tell where its work has got to."""

import copy
from contextlib import ExitStack, suppress
from uuid import UUID

import docker.errors

from apps.sandboxes import helper_image
from tests.faults.relay import Relay
from tests.grading.rubrics import llm
from tests.support import folders, rows, toys
from tests.support.answers import BRIEF, TUNE, scores
from tests.support.console import Console
from tests.support.judge import ScriptedJudge, verdict
from tests.support.needs import eventually
from tests.support.solver import Solver

CODE, GATED, GENERAL, MUSIC = "toy-code", "toy-gated", folders.ID, "gK-9001"
ITEMS = ("first", "second", "third", "fourth")
GATE = "touch /tmp/began; until [ -e /tmp/go ]; do sleep 0.1; done; python3 -m pytest"
MEMORY_MB, DISK_MB, PROCESSES = 192, 40, 64
LIMITS = {
    "MIMO_SANDBOX_CPUS": "1",
    "MIMO_SANDBOX_MEMORY_MB": str(MEMORY_MB),
    "MIMO_SANDBOX_DISK_MB": str(DISK_MB),
    "MIMO_SANDBOX_PROCESSES": str(PROCESSES),
}
PEOPLE = {"solver": "annotator", "neighbour": "annotator", "composer": "annotator", "reviewer": "reviewer"}


def judged(prompt):
    """Three items of the four pass, so that a reward of 0.75 needs every verdict."""
    return verdict(prompt.item_id, prompt.item_id != "second") if prompt.anchor else scores(7)


class Site(Console):
    def __init__(self, folder, engine, home=None):
        self.folder, self.engine = folder, engine
        self.judge, self.relay = ScriptedJudge(), Relay(engine.address.url)
        self._seen = set()
        settings = {"DOCKER_HOST": self.relay.url, **LIMITS, **self.judge.environment}
        super().__init__(home or folder / "home", **settings)

    def __enter__(self):
        with ExitStack() as stack:
            stack.enter_context(self.judge)
            stack.enter_context(self.relay)
            stack.callback(self.stop, kill=True)
            self._furnish()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *exception):
        self._stack.close()

    def _furnish(self):
        tasks = [
            toys.code_row(),
            toys.code_row(GATE, id=GATED),
            rows.music_row(MUSIC, BRIEF, tag="", nvoice_want=1, meter="4/4"),
        ]
        images = dict.fromkeys(rows.mapping_for(tasks), toys.IMAGE)
        items = [llm(id, weight=1) for id in ITEMS]
        general = folders.write_general_dataset(self.folder / "general", helper_image.TAG, items=items)
        _, _, self.token, *links = self.migrated().commands(
            ["import_tasks", rows.write_dataset(self.folder / "plain", tasks, images)],
            ["import_tasks", general],
            ["token", "operator"],
            *(["sign_in_link", name, "--role", role, "--url", self.url] for name, role in PEOPLE.items()),
        )
        self._links = dict(zip(PEOPLE, links, strict=True))
        (self.home / "server.log").symlink_to(self.folder / "server.log")  # the home's disk may fill
        self.mended()
        self.people = {name: Solver(self, name) for name in PEOPLE}
        self.ballot = ballot_at(self)

    def link(self, name, role):
        return self._links[name]

    def mended(self):
        self.engine.start()
        self.judge.respond = judged
        self.judge.prompts.clear()
        return self if self.process else self.serve()

    def kill(self):
        process = self.process
        self.stop(kill=True)
        assert process.returncode == -9

    def start(self, task, name="solver"):
        return copy.copy(self.people[name]).start(task)

    def end_episodes(self):
        for (key,) in self.query("SELECT id FROM episodes_episode WHERE ended_at IS NULL"):
            for person in self.people.values():
                person.http.post(f"{self.url}/episodes/{UUID(key)}/give-up/")

    def row(self, solver, columns):
        """Of the solver's episode, `e`, and its current job, `j`."""
        joined = "episodes_episode e LEFT JOIN jobs_job j ON j.id = e.job_id"
        [row] = self.query(f"SELECT {columns} FROM {joined} WHERE e.id = ?", key_of(solver))
        return row

    def exchanges(self, solver):
        """For each item of the episode's grade, each request's status, tokens and problem."""
        found = {}
        for item, *exchange in self.query(
            "SELECT v.item_id, x.status, x.input_tokens, x.problem FROM grading_exchange x "
            "JOIN grading_verdict v ON v.id = x.verdict_id JOIN grading_grade g ON g.id = v.grade_id "
            "JOIN episodes_episode e ON e.accepted_id = g.submission_id WHERE e.id = ? ORDER BY x.id",
            key_of(solver),
        ):
            found.setdefault(item, []).append(tuple(exchange))
        return found

    def tests_running(self):
        """Waits for a further container in which the gated task's tests have begun, and gives its id."""

        def find():
            with self.engine.client() as client:
                for each in client.containers(filters={"status": "running", "name": "scratch"}):
                    if each["Id"] not in self._seen and _has_begun(client, each["Id"]):
                        self._seen.add(each["Id"])
                        return each["Id"]

        return eventually(find, 180)

    def let_tests_end(self, container):
        with self.engine.client() as client:
            client.exec_start(client.exec_create(container, ["touch", "/tmp/go"]))


def ballot_at(site):
    """The address of a judged item, for the reviewer to vote on."""
    composer = site.start(MUSIC, "composer")
    piece = {"text": TUNE, "digest": composer.get("piece/").json()["digest"]}
    composer.http.post(f"{site.url}{composer.episode}piece/", json=piece).raise_for_status()
    composer.post("submit/")
    composer.wait_for("submitted")
    [(submission,)] = site.query("SELECT id FROM grading_submission")
    picked = site.people["reviewer"].http.post(f"{site.url}/review/pick/", {"submission": submission})
    return picked.url.partition("?")[0]


def _has_begun(client, container):
    with suppress(docker.errors.APIError):
        return client.exec_start(client.exec_create(container, ["ls", "/tmp/began"])) == b"/tmp/began\n"


def key_of(solver):
    return solver.episode.split("/")[2].replace("-", "")
