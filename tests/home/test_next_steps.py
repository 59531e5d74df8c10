import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.accounts.models import User
from apps.episodes import lifecycle
from apps.lab.health import deciding
from apps.lab.models import Audit, Code, Finding
from apps.reviews import queues, voting
from tests.support.answers import TUNE, answered, music_task, scores
from tests.support.batches import finish, make_batch, tunes

pytestmark = pytest.mark.usefixtures("no_engine")


@pytest.fixture
def steps(client):
    """Each section's steps by their titles, for a person."""

    def steps(user):
        client.force_login(user)
        sections = client.get("/").context["sections"]
        return {heading: {step.title: step for step in found} for heading, found, _ in sections}

    return steps


def test_each_role_gets_its_own_sections_and_every_step_leads_to_a_page(
    steps, client, annotator, reviewer, lead
):
    make_batch(lead, tunes(2))
    assert list(steps(annotator)) == ["Solve"]
    assert list(steps(reviewer)) == ["Solve", "Review verdicts"]
    sections = steps(lead)
    assert list(sections) == ["Solve", "Review verdicts", "Run the team", "Check the graders"]
    linked = [step for found in sections.values() for step in found.values() if step.url and not step.posts]
    assert len(linked) >= 5
    assert {client.get(step.url).status_code for step in linked} == {200}


def test_an_annotator_is_led_from_a_batch_to_the_episode_to_its_questions_and_back(
    steps, client, annotator, lead
):
    make_batch(lead, tunes(2))
    offered = steps(annotator)["Solve"]["Baselines"]
    assert offered.detail == "A batch with 2 tasks left for you."
    client.post(offered.url)
    episode = annotator.episodes.get()
    assert [step.action for step in steps(annotator)["Solve"].values()] == ["Continue", "Browse"]

    finish(episode, assess=False)
    first, batch, _ = steps(annotator)["Solve"].values()
    assert (first.action, first.url) == ("Answer", episode.get_absolute_url())
    assert batch.detail == "A batch with 1 task left for you."


def test_a_batch_with_nothing_for_a_person_is_not_offered(steps, annotator, lead):
    tasks = tunes(1)
    make_batch(lead, tasks, name="Closed", closed_at=lead.date_joined)
    make_batch(lead, tasks, name="Open")
    assert list(steps(annotator)["Solve"]) == ["Open", "Choose a task"]
    User.objects.filter(pk=annotator.pk).update(languages=["zh"])
    assert list(steps(annotator)["Solve"]) == ["Choose a task"]


def test_many_open_episodes_are_counted_and_cost_no_more_queries(steps, client, annotator, teammate):
    tasks = tunes(6)
    lifecycle.start(tasks[0], annotator, "practice")
    steps(annotator)
    with CaptureQueriesContext(connection) as one:
        client.get("/")
    for task in tasks[1:]:
        lifecycle.start(task, annotator, "practice")
    with CaptureQueriesContext(connection) as six:
        client.get("/")
    assert len(six) <= len(one)
    assert "3 more open episodes" in steps(annotator)["Solve"]
    assert list(steps(teammate)["Solve"]) == ["Choose a task"]


def test_a_reviewer_is_told_of_other_peoples_work_that_no_judge_has_decided(steps, annotator, reviewer):
    task = music_task()
    answered(task, TUNE, reviewer, "human")
    assert steps(reviewer)["Review verdicts"] == {}
    answered(task, TUNE, annotator, "human")
    assert list(steps(reviewer)["Review verdicts"]) == ["1 submission without a verdict"]


def test_a_lead_is_led_from_a_sample_to_its_disagreements_which_a_reviewer_is_not_told_of(
    steps, judge, reviewer, lead
):
    judge.respond = lambda request: scores(9)
    answered(music_task(), TUNE)
    assert list(steps(lead)["Review verdicts"]) == ["Check the judge"]
    queue = queues.sample(queues.judged(), 10, 1, lead, 1, "First sample", {})
    assert steps(reviewer)["Review verdicts"]["First sample"].detail == "A queue with 1 item left for you."
    voting.cast(queue.items.get(), reviewer, "1")
    assert steps(reviewer)["Review verdicts"] == {}
    assert {"1 disagreement", "See how far the judge can be trusted"} < set(steps(lead)["Review verdicts"])


def test_a_new_lead_is_told_all_that_the_installation_lacks(steps, lead):
    assert list(steps(lead)["Run the team"]) == [
        "Sandboxes cannot start",
        "Import the dataset",
        "Set a judge",
        "Invite your team",
        "Collect human baselines",
    ]


def test_what_a_lead_has_done_leaves_the_list(steps, client, judge, lead):
    make_batch(lead, tunes(1))
    client.force_login(lead)
    client.post("/people/invitations/", {"role": "annotator", "days": 7})
    assert list(steps(lead)["Run the team"]) == ["Sandboxes cannot start", "Follow the baselines"]


def test_a_flawed_task_is_counted_once_until_somebody_decides_on_it(steps, lead):
    task = music_task()
    result = Audit.objects.create(workers=1, repeats=0).tasks.create(task=task, is_latest=True)
    for code in (Code.HACKABLE, Code.FLAKY):
        Finding.objects.create(result=result, code=code)
    title = "1 task in which an audit found a flaw"
    assert title in steps(lead)["Check the graders"]
    deciding.decide([task.pk], "dropped", "It pays for nothing.", lead)
    assert title not in steps(lead)["Check the graders"]
