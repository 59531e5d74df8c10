"""The work that a store holds. This runs inside the installation that is being made."""

from datetime import timedelta

from apps.accounts.models import Role, User
from apps.episodes import answers, assessing, headless, lifecycle
from apps.reviews import queues, voting
from apps.reviews.batches.taking import next_episode
from apps.sandboxes import bases, cleanup
from apps.sandboxes.engine import images
from apps.sandboxes.models import BaseImage
from apps.tasks import amendments, folders, samples
from apps.tasks.models import Task
from tests.stores.store import CODE, KNOWLEDGE, MUSIC, SCRIPTED, TERMINAL
from tests.support.batches import make_batch


def fill():
    lead, reviewer, annotator = (
        User.objects.get_or_create(username=role.value, defaults={"role": role, "password": "!"})[0]
        for role in (Role.LEAD, Role.REVIEWER, Role.ANNOTATOR)
    )
    tasks = Task.objects.in_bulk([CODE, TERMINAL, KNOWLEDGE, MUSIC])
    amend(tasks[KNOWLEDGE], lead)
    batch = make_batch(lead, tasks.values(), name="Scripted examples")
    solver = User.objects.create_user("second-annotator", role=Role.ANNOTATOR, languages=["en", "zh"])
    for _ in tasks:
        solve(next_episode(batch, solver))
    vote(lead, reviewer)
    unfinished = lifecycle.start(tasks[MUSIC], annotator, "practice")
    answers.write(unfinished, "X:1\nT:未完成\n")
    lifecycle.pause(unfinished)


def amend(task, lead):
    folder = folders.obtain(task)
    changes = {
        "items": {"response_others": {"weight": 0.35}},
        "folder": folder.pk,
        "rubric": folder.rubric.digest,
    }
    amendments.promote(
        task.revision, amendments.draft(task.revision, changes, lead, SCRIPTED), lead, SCRIPTED
    )


def solve(episode):
    headless.wait_until_ready(episode)
    lifecycle.mark_present(episode)
    lifecycle.save_notes(episode, SCRIPTED)
    if script := samples.reference_solution(episode.task_id):
        ran = headless.run_file(episode, "bash", script.encode())
        assert ran.exit_code == 0, ran.output
    grade = headless.hand_in(episode, samples.reference_answer(episode.task_id) or "")
    assert grade.reward, grade.summary
    assert headless.end(episode) == []
    if episode.withholds_score:
        assessing.assess(episode, 3, "yes", SCRIPTED)


def vote(lead, reviewer):
    queue = queues.sample(queues.judged(), 10, 1, lead, 1, "Scripted examples", {})
    for item in queue.items.all():
        voting.cast(item, reviewer, "6" if voting.is_scored(item) else "pass", SCRIPTED)


def leave_engine():
    cleanup.remove_unused_images(keep=timedelta(0), grace=timedelta(0))
    for base in BaseImage.objects.all():
        images.remove(bases.pin(base))
