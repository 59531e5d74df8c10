"""One team's tasks, work and votes, with a marker in everything that somebody may not see."""

import gzip
from types import SimpleNamespace

from django.core.files.base import ContentFile
from django.test import Client
from django.utils import timezone

from apps.accounts import api_tokens
from apps.accounts.models import Role, User
from apps.api.models import AnswerImport
from apps.api.ors import calls, sessions
from apps.episodes import answers, events, headless, lifecycle, watching
from apps.episodes.models import Assessment
from apps.grading.models import Step, Verdict
from apps.jobs import runner
from apps.jobs.queue import enqueue
from apps.lab.access import REASON
from apps.reviews import queues, voting
from apps.tasks.exposure import expose
from apps.tasks.models import Import
from tests.access.people import EXPOSED, LEADS, OPENED, REVIEWERS, SIGNED_IN, Person, Secret
from tests.grading.rubrics import llm
from tests.support import attempts, folders, rows
from tests.support.answers import BRIEF, TUNE, answered, music_task
from tests.support.judge import says, verdict

# What a route's argument is, unless its row says otherwise.
ARGUMENTS = {
    "task_id": "{task.pk}",
    "episode_id": "{episode.pk}",
    "submission_id": "{submission.pk}",
    "grade_id": "{grade.pk}",
    "step_id": "{step.pk}",
    "item_id": "{item.pk}",
    "queue_id": "{queue.pk}",
    "batch_id": "{batch.pk}",
    "user_id": "{voter.pk}",
    "revision_id": "{music.revision_id}",
    "number": "1",
    "env": "MimoMusic",
}
TESTS = Secret.TESTS.value
PIECE = TUNE.replace("M:", f"T:{Secret.ANSWER.value}\nM:")


class World(SimpleNamespace):
    """`task`, `episode`, `submission`, `grade` and `item` are the owner's finished knowledge work."""

    def __init__(self, folder, judge):
        judge.respond = _judged
        self.users = {
            each: User.objects.create_user(each.name.lower(), role=_role(each)) for each in SIGNED_IN
        }
        self.owner, self.lead = self.users[Person.OWNER], self.users[Person.OPEN_LEAD]
        self.voter = User.objects.create_user("voter", role=Role.REVIEWER)
        self._add_tasks(folder)
        self._add_work()
        self._add_review()
        self._open_things()
        self._add_model()
        User.objects.filter(pk=self.users[Person.DEMOTED].pk).update(role=Role.ANNOTATOR)
        self.cookies = {Person.OUTSIDER: {}} | {each: _signed_in(user) for each, user in self.users.items()}

    def value(self, given):
        return given(self) if callable(given) else str(given).format_map(vars(self))

    def _add_tasks(self, folder):
        self.task = knowledge_task(folder, "image")
        self.music = music_task(brief=f"{BRIEF} {Secret.BRIEF.value}")
        patch = rows.new_file_patch(f"tests/test_{TESTS}.py", f"def test_{TESTS}():\n    pass\n")
        code = rows.code_row(brief=Secret.BRIEF.value, test_patch=patch, test_command=f"pytest -k {TESTS}")
        terminal = rows.terminal_row(brief=Secret.BRIEF.value, files={"test.sh": TESTS, f"{TESTS}.py": TESTS})
        self.code, self.terminal = (rows.make_task(rows.spec_of(row)) for row in (code, terminal))
        self.tasks = [self.task, self.music, self.code, self.terminal]
        self.batch = attempts.batch_of(self.lead, self.tasks, attempts=2)
        self.task_import = Import.objects.earliest("pk")

    def _add_work(self):
        self.episode = self._finished(self.task, f"{Secret.ANSWER.value} ties out")
        self.submission, self.grade = self.episode.accepted, self.episode.grade
        result = [{"memo": Secret.CALL.value}]
        call = {
            "number": 1,
            "via": "console",
            "system": "ledger",
            "tool": "list_entries",
            "is_error": False,
            "seconds": 0.1,
        }
        self.call = events.log(self.episode, "mcp_call", **call, arguments=result[0], result=result)
        self.music_episode = self._finished(self.music, PIECE)
        self.code_episode, self.step = _tested(self.code, self.owner, self.batch)
        self.reviewers_episode, self.reviewers_step = _tested(self.code, self.users[Person.OPEN_REVIEWER])
        events.log(self.reviewers_episode, "revealed")
        self.open_episode = lifecycle.start(self.music, self.owner, "practice")
        answers.write(self.open_episode, PIECE)
        for episode in (self.episode, self.open_episode):
            lifecycle.save_notes(episode, Secret.NOTES.value)
            episode.terminals.create(number=1)
        self.model_submission = answered(self.task, Secret.MODEL_ANSWER.value)
        self.answer_import = AnswerImport.objects.create(name="answers.csv", author=self.lead)
        self.job = enqueue("grade", owner=self.owner, submission=str(self.model_submission.pk))

    def _finished(self, task, answer):
        episode = attempts.attempt(task, self.owner, "given_up", self.batch)
        episode.state, episode.accepted = "submitted", answered(task, answer, self.owner, "human")
        episode.save()
        episode.submissions.add(episode.accepted)
        Assessment.objects.create(episode=episode, confidence=3, fair="no", comment=Secret.NOTES.value)
        return episode

    def _add_review(self):
        verdicts = queues.judged().filter(grade__submission__author=self.owner)
        self.queue = queues.sample(verdicts, 10, 1, self.lead, 2, "Sample", {})
        self.item = self.queue.items.get(submission=self.submission)
        self.music_item = self.queue.items.get(submission=self.music_episode.accepted)
        for item, choice in ((self.item, "fail"), (self.music_item, "1")):
            voting.cast(item, self.voter, choice, Secret.VOTE.value)

    def _open_things(self):
        for person in EXPOSED | {Person.DEMOTED}:
            for task in self.tasks:
                expose(self.users[person], task, REASON)
        for episode in self.owner.episodes.all():
            for person in (Person.OPEN_LEAD, Person.DEMOTED):
                watching.begin(episode, self.users[person])
        for submission in (self.submission, self.music_episode.accepted, self.code_episode.accepted):
            for person in OPENED | {Person.DEMOTED}:
                voting.note_sighting(self.users[person], submission)

    def _add_model(self):
        """`session` is the owner's. Its model has been graded, by `model_call`."""
        issued = {each: api_tokens.issue(self.users.get(each, self.lead), "a-model") for each in Person}
        self.tokens = {person: secret for person, (_, secret) in issued.items()}
        self.lead.api_tokens.filter(pk=issued[Person.OUTSIDER][0].pk).update(revoked_at=timezone.now())
        self.token = issued[Person.OWNER][0]
        self.session = sessions.open_for(self.token, "a-model")
        sessions.begin(self.session, music_task("gK-9002", f"{BRIEF} {Secret.BRIEF.value}"))
        self.model_call = calls.admit(self.session, "submit", {"abc": PIECE})
        self.model_call.refresh_from_db()
        runner.finish(self.model_call.job)
        self.model_episode = self.session.episode
        self.model_episode.refresh_from_db()
        headless.wait(self.model_episode)
        calls.advance(self.session.pk)
        for user in (self.owner, self.lead, self.users[Person.DEMOTED]):
            watching.begin(self.model_episode, user)


def knowledge_task(folder, image, id=folders.ID):
    rubric = Secret.RUBRIC.value
    vault = f"CREATE TABLE vault (word TEXT); INSERT INTO vault VALUES ('{Secret.DATABASE.value}');"
    return folders.make_general_task(
        folder,
        image,
        id,
        brief=Secret.BRIEF.value,
        items=[llm(rubric, question=rubric, pass_anchor=Secret.ANCHOR.value)],
        check_code=f"def check(workspace):\n    return '{Secret.CHECK_CODE.value}'\n",
        systems={"ledger": (folders.LEDGER_MODULE, folders.LEDGER_SQL + vault)},
    )


def _judged(prompt):
    if prompt.anchor:
        return verdict(prompt.item_id, True, Secret.JUDGE.value)
    return says(f"{Secret.JUDGE.value} <score>7</score>")


def _tested(task, solver, batch=None):
    """A code episode as its grader leaves it, and the step that ran the hidden tests."""
    episode = attempts.attempt(task, solver, 0.0, batch)
    Verdict.objects.create(grade=episode.grade, item_id="tests", score=0, weight=1, detail="Exit code 1")
    output = ContentFile(gzip.compress(f"FAILED test_{TESTS}".encode()), "steps/output.txt.gz")
    ran = {"command": f"pytest -k {TESTS}", "exit_code": 1, "seconds": 1, "output": output}
    return episode, Step.objects.create(grade=episode.grade, name="Run the tests", **ran)


def _role(person):
    if person in LEADS | {Person.DEMOTED}:
        return Role.LEAD
    return Role.REVIEWER if person in REVIEWERS else Role.ANNOTATOR


def _signed_in(user):
    client = Client()
    client.force_login(user)
    return {name: cookie.value for name, cookie in client.cookies.items()}
