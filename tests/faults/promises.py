"""Everything that the console has acknowledged, and the one check that it kept its word."""

import gzip
import itertools

from tests.faults.site import MUSIC, key_of
from tests.support.needs import eventually

FIXED = "def add(a, b):\n    return a + b\n"
FAILED = "SELECT kind, error FROM jobs_job WHERE state = 'failed'"
STORED_FILES = {
    "grading_step": "output",
    "episodes_recordingchunk": "file",
    "sandboxes_layer": "file",
    "sandboxes_snapshot": "databases",
}

_numbers = itertools.count(1)


class Promises:
    """Each method asks something of the console, and notes it only if the console says yes."""

    def __init__(self, site):
        self.site = site
        self.solvers = {}
        self.excuse_failures()
        self.files, self.pieces, self.notes, self.rewards, self.votes = {}, {}, {}, {}, []

    def excuse_failures(self):
        """Any job that fails from now on fails the check."""
        self.failed_before = self.site.query(FAILED)

    def go_about_business(self):
        self.composer = self.site.start(MUSIC, "composer")
        self.go_on()

    def go_on(self):
        for reply in (self.save_piece(self.composer), self.save_notes(self.composer), self.vote()):
            reply.raise_for_status()

    def solve(self, task, name="solver"):
        """An episode whose work is saved, and would earn 1."""
        solver = self.site.start(task, name)
        self.save_file(solver, "calc.py", FIXED).raise_for_status()
        self.save_notes(solver).raise_for_status()
        return solver

    def save_file(self, solver, path, text):
        found = solver.get("file/digests/", path=path)
        if not found.ok:
            return found
        save = {"path": path, "text": text, "digest": found.json()["digests"][path]}
        return self._note(self._send(solver, "file/", json=save), self.files, solver, text, path)

    def save_piece(self, solver):
        save = {"text": f"% idea {next(_numbers)}\n", "digest": solver.get("piece/").json()["digest"]}
        return self._note(self._send(solver, "piece/", json=save), self.pieces, solver, save["text"])

    def save_notes(self, solver):
        text = f"笔记 {next(_numbers)}"
        return self._note(self._send(solver, "notes/", data={"notes": text}), self.notes, solver, text)

    def submit(self, solver, reward=1):
        return self._note(self._send(solver, "submit/"), self.rewards, solver, reward)

    def vote(self):
        number = next(_numbers)
        ballot = {"choice": str(number % 10), "reason": f"Reason {number}"}
        reply = self.site.people["reviewer"].http.post(f"{self.site.ballot}vote/", ballot)
        if reply.ok:
            self.votes.append(ballot["reason"])
        return reply

    def saw_saved(self, kept, solver, value, *key):
        """For what a page has acknowledged."""
        self.solvers[key_of(solver)] = solver
        kept[key_of(solver), *key] = value

    def _send(self, solver, route, **body):
        return solver.http.post(self.site.url + solver.episode + route, **body)

    def _note(self, reply, kept, solver, value, *key):
        if reply.ok:
            self.saw_saved(kept, solver, value, *key)
        return reply

    def check(self):
        query = self.site.query
        for (episode,), reward in self.rewards.items():
            self._check_graded_once(episode, reward)
        self.check_saves_and_votes()
        for table, column in STORED_FILES.items():
            for (name,) in query(f"SELECT {column} FROM {table} WHERE {column} != ''"):
                assert gzip.decompress((self.site.home / "files" / name).read_bytes())
        assert query("PRAGMA integrity_check") == [("ok",)]

    def check_saves_and_votes(self):
        query = self.site.query
        for (episode, path), text in self.files.items():
            self._check_file(self.solvers[episode], path, text)
        for column, kept in (("answer", self.pieces), ("notes", self.notes)):
            for (episode,), text in kept.items():
                assert query(f"SELECT {column} FROM episodes_episode WHERE id = ?", episode) == [(text,)]
        for reason in self.votes:
            assert query("SELECT count(*) FROM reviews_vote WHERE reason = ?", reason) == [(1,)]
        assert query(FAILED) == self.failed_before

    def _check_graded_once(self, episode, reward):
        solver = self.solvers[episode]
        eventually(lambda: self.site.row(solver, "j.finished_at")[0], 180)
        grades = self.site.query(
            "SELECT g.status, g.reward, g.summary FROM episodes_episode_submissions s "
            "LEFT JOIN grading_grade g USING (submission_id) WHERE s.episode_id = ?",
            episode,
        )
        assert [grade[:2] for grade in grades] == [("graded", reward)], (grades, solver.get("status/").json())
        assert solver.get("status/").json()["state"] == "submitted"

    def _check_file(self, solver, path, text):
        if solver.get("status/").json()["open"]:
            assert solver.get("download/", path=path).content.decode() == text
            return
        eventually(lambda: solver.get("changes/").status_code != 202, 180)
        [diff] = [file["diff"] for file in solver.get("changes/").json()["files"] if file["path"] == path]
        assert [line[1:] for line in diff.splitlines() if line[0] in " +"] == text.splitlines()
