"""From a vote to the next item, through the real server, late in a queue of 100,000 verdicts."""

import random
import re
import statistics
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any

import requests

from benchmarks.results import UNDER, Result, result
from tests.support.console import Console

SUBMISSIONS, ITEMS = 10_000, 10  # items of each
TASKS, TEAM = 20, 8
VOTED = 0.8
TIMED = 300
TARGET = 100
ANSWER = (
    "## Findings\n\n" + "The **third invoice** differs from the order by 1,240.50, so it is held.\n\n" * 50
)


def vote_speed() -> list[Result]:
    with tempfile.TemporaryDirectory(prefix="mimo-bench-") as folder:
        console = Console(Path(folder) / "home")
        console.run("tasks")
        console.run("shell", "--command", "from benchmarks.review import fill; fill()")
        try:
            times = _vote(console.serve())
        finally:
            console.stop()
    p95 = statistics.quantiles(times, n=20)[-1]
    detail = (
        f"{SUBMISSIONS * ITEMS:,} verdicts, {VOTED:.0%} voted on; "
        f"median {statistics.median(times):.0f} ms, p95 of {len(times)} votes"
    )
    return [result("review-next", p95, UNDER, TARGET, "ms", detail)]


def _vote(console: Console) -> list[float]:
    session = requests.Session()
    session.trust_env = False
    session.get(console.link("reviewer-0", "reviewer"))
    start_at = re.findall(r'action="([^"]*/start/)"', session.get(f"{console.url}/review/").text)[0]
    session.headers["X-CSRFToken"] = session.cookies["mimo_csrf"]
    reply, times, served = session.post(console.url + start_at), [], set()
    for number in range(TIMED):
        address = reply.headers["Content-Location"]
        served.add(address)
        vote = {"choice": "fail" if number % 5 == 0 else "pass", "reason": "It names the figure."}
        start = time.perf_counter()
        reply = session.post(console.url + address.replace("/?", "/vote/?"), vote)
        times.append(1000 * (time.perf_counter() - start))
        if "third invoice" not in reply.text or reply.headers["Content-Location"] in served:
            raise SystemExit(f"Vote {number + 1} was not answered with a new item:\n{console.log}")
    return times


def fill() -> None:
    """Runs in the installation. One real grade of each task is copied, and the product makes the queue."""
    from django.conf import settings
    from django.db import transaction

    from apps.accounts.models import Role, User
    from apps.reviews import queues
    from tests.support.answers import answered, rubric_task

    team = [User.objects.create_user(f"reviewer-{number}", role=Role.REVIEWER) for number in range(TEAM)]
    ids = [f"item-{number}" for number in range(ITEMS)]
    tasks = (f"s3k_{number:04}_finance_en_t2_rl_001" for number in range(TASKS))
    originals = [answered(rubric_task(settings.MIMO_HOME.parent, ids, id=id), ANSWER) for id in tasks]
    with transaction.atomic():
        verdicts = [verdict for each in originals for verdict in _copies(each, SUBMISSIONS // TASKS)]
        for start in range(0, len(verdicts), queues.ITEM_LIMIT):
            queue = queues.pick(verdicts[start : start + queues.ITEM_LIMIT], team[0])
        _past_votes(queue, team)


def _copies(original: Any, count: int) -> list[Any]:
    from apps.jobs.models import Job

    def copied(row: Any, **changes: Any) -> Any:
        fields = {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}
        return type(row)(**{**fields, "id": None, **changes})

    def stored(rows: list[Any]) -> list[Any]:
        return list(type(rows[0]).objects.bulk_create(rows))

    grade, verdicts = original.grade, list(original.grade.verdicts.all())
    keys = [uuid.uuid4() for _ in range(count)]
    submissions = stored([copied(original, id=key, answer=f"{ANSWER}Reference {key}.") for key in keys])
    jobs = stored([Job(kind="grade", state=Job.State.DONE) for _ in submissions])
    passed = {"status": "graded", "reward": 1, "reward_min": 1}
    pairs = zip(submissions, jobs, strict=True)
    grades = stored([copied(grade, submission_id=each.pk, job_id=job.pk, **passed) for each, job in pairs])
    judged = {"score": 1, "mark": "", "detail": "The answer names the figure."}
    return stored([copied(verdict, grade_id=each.pk, **judged) for each in grades for verdict in verdicts])


def _past_votes(queue: Any, team: list[Any]) -> None:
    """The rows that voting leaves, but for the reviewed grades."""
    from apps.reviews.models import Item, Vote, Voter

    entries = queue.entries.order_by("pk")
    rows = entries.values_list("pk", "item", "item__submission")
    past = list(rows[: int(VOTED * SUBMISSIONS * ITEMS)])
    chance = random.Random(0)
    reviewer_of = {submission: chance.choice(team) for _, _, submission in past}
    Vote.objects.bulk_create(
        Vote(item_id=item, reviewer=reviewer_of[of], verdict="pass", score=1, blind=True)
        for _, item, of in past
    )
    Voter.objects.bulk_create(
        Voter(queue=queue, item_id=item, reviewer=reviewer_of[of], wanted=False) for _, item, of in past
    )
    done = entries.filter(pk__lte=past[-1][0])
    Item.objects.filter(pk__in=done.values("item")).update(state=Item.State.AGREED, score=1)
    done.update(wanted=0)
