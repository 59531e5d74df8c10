from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from apps.api.ors import calls, limits, sessions, upkeep
from apps.api.ors.models import Call, Session
from apps.episodes import baselines, caretaker, headless, lifecycle
from apps.episodes.models import Episode, Purpose
from apps.episodes.templatetags.episodes import headline
from apps.episodes.transitions import changing
from apps.grading.models import Grade, Submission
from apps.jobs import runner
from apps.jobs.errors import Failure
from apps.jobs.models import Job
from apps.sandboxes import live
from tests.ors.conftest import run_jobs
from tests.ors.protocol import result_of, text_of
from tests.support import toys
from tests.support.answers import TUNE, music_task, scores
from tests.support.judge import error


def ago(minutes):
    return timezone.now() - timedelta(minutes=minutes)


def admitted(name="submit", **arguments):
    """A call whose client has not come back for its result."""
    return Call.objects.get(pk=calls.admit(Session.objects.get(), name, arguments or {"abc": TUNE}).pk)


def attach(api, call):
    return result_of(api.stream(name="submit", task_id=call.key.hex))


def test_a_starting_sandbox_is_a_503_and_nothing_is_run(api):
    api.start("MimoCode", toys.code_task().pk)
    for answer in (api.get("/MimoCode/prompt"), api.post("/MimoCode/call", name="submit")):
        assert (answer.status_code, answer["X-Backend-State"], answer["Retry-After"]) == (
            503,
            "starting",
            "2",
        )
    assert api.post("/ping").json() == {"status": "ok"}
    assert not Call.objects.exists()


def test_a_sandbox_that_cannot_start_is_an_error(api, monkeypatch):
    def fail(*arguments):
        raise Failure("The image is gone.")

    monkeypatch.setattr(live, "start", fail)
    api.start("MimoCode", toys.code_task().pk)
    runner.run(Episode.objects.get().job_id)
    prompt = api.get("/MimoCode/prompt")
    assert prompt.status_code == 500 and "The image is gone." in prompt.json()["detail"]
    assert api.call("submit") == {"fault": "The image is gone."}


@pytest.mark.parametrize("limit", ["MIMO_MAX_SANDBOXES", "MIMO_MAX_API_SANDBOXES"])
def test_a_session_is_asked_to_wait_for_a_free_sandbox(limit, connect, api, teammate, settings, caplog):
    setattr(settings, limit, 1)
    api.start("MimoCode", toys.code_task().pk)
    waiting = connect(teammate).open()
    full = waiting.post("/create", task_spec={"id": "toy-code"})
    assert (full.status_code, full["X-Backend-State"], caplog.text) == (503, "starting", "")
    assert "All 1 sandboxes" in full.json()["detail"] and limit in full.json()["detail"]
    assert not lifecycle.is_exposed(teammate, Episode.objects.get().task)
    connect(teammate).start("MimoMusic", music_task().pk)

    api.post("/delete")
    assert waiting.post("/create", task_spec={"id": "toy-code"}).status_code == 200


def test_models_leave_places_for_people_also_when_they_resume(connect, api, teammate, settings):
    settings.MIMO_MAX_SANDBOXES, settings.MIMO_MAX_API_SANDBOXES = 2, 1
    task = toys.code_task()
    api.start("MimoCode", task.pk)
    with changing(stopped := Episode.objects.get()):
        lifecycle.stop(stopped, "It was idle.")
    other = connect(teammate).start("MimoCode", task.pk)
    assert "MIMO_MAX_API_SANDBOXES" in api.get("/MimoCode/prompt").json()["detail"]
    assert lifecycle.start(task, teammate, Purpose.PRACTICE).sandbox.live

    other.post("/delete")
    assert "The sandbox is starting" in api.get("/MimoCode/prompt").json()["detail"]


@pytest.mark.parametrize(("places", "share"), [(2, 8), (8, 2)])
def test_waiting_sessions_are_served_in_order_of_arrival(connect, annotator, settings, places, share):
    def asks(caller):
        return caller.post("/create", env_name="MimoCode", task_spec={"id": task.pk}).status_code == 200

    settings.MIMO_MAX_SANDBOXES, settings.MIMO_MAX_API_SANDBOXES = places, share
    task = toys.code_task()
    one, two, first, second, gone, last, new = callers = [connect(annotator).open() for _ in range(7)]
    assert list(map(asks, callers[:6])) == [True, True, False, False, False, False]
    one.post("/delete")
    assert not any(map(asks, [new, last, gone, second]))
    assert connect(annotator).start("MimoMusic", music_task().pk)
    two.post("/delete")
    assert list(map(asks, [gone, second, last, first])) == [False, True, False, True]

    first.post("/delete")
    assert not asks(last)
    Session.objects.filter(pk=gone.headers["X-Session-ID"]).update(asked_at=ago(1))
    assert list(map(asks, [new, last])) == [False, True]


def test_a_session_has_one_episode_and_only_its_owner_can_end_it(connect, composing, teammate):
    assert composing.post("/create", env_name="MimoMusic", task_spec={"id": "gK-9001"}).status_code == 400
    other = connect(teammate)
    other.headers["X-Session-ID"] = composing.headers["X-Session-ID"]
    other.post("/delete")
    assert Episode.objects.get().is_open
    for route in ("/delete", "/delete", "/delete_session"):
        assert composing.post(route).json() == {"sid": composing.headers["X-Session-ID"]}
    assert Episode.objects.get().state == "given_up"
    assert composing.post("/ping").status_code == 404


def test_a_silent_session_expires_and_a_ping_puts_that_off(composing):
    Session.objects.update(seen_at=ago(16))
    composing.post("/ping")
    upkeep.make_round()
    Session.objects.update(seen_at=ago(14))
    upkeep.make_round()
    assert Episode.objects.get().is_open

    Session.objects.update(seen_at=ago(16))
    upkeep.make_round()
    assert (Episode.objects.get().state, Grade.objects.count()) == ("expired", 0)
    late = composing.post("/ping")
    assert late.status_code == 404 and "15 minutes of silence" in late.json()["detail"]


def test_a_model_that_thinks_long_is_not_taken_for_abandoned(composing, judge):
    Episode.objects.update(active_at=ago(31))
    headless.end_abandoned()
    caretaker.mind_clocks()
    assert Episode.objects.get().state == "stopped"
    judge.script = [scores(7)]
    assert composing.call("submit", abc=TUNE)["output"]["finished"]


def test_a_call_outlives_its_client_and_the_episode_outlives_the_session(composing, judge):
    judge.script = [scores(7)]
    call = admitted()
    Session.objects.update(seen_at=ago(16))
    upkeep.make_round()
    runner.run(call.job_id)
    composing.post("/delete")
    run_jobs()
    upkeep.make_round()
    Session.objects.update(closed_at=ago(61))
    upkeep.make_round()
    assert Episode.objects.get().grade.status == "graded"
    assert (Session.objects.count(), Call.objects.count(), Job.objects.filter(kind=calls.RUN).count()) == (
        0,
        0,
        0,
    )


def test_a_submit_that_a_crash_interrupts_is_graded_once(composing, judge):
    judge.script = [scores(7)]
    call = admitted()
    runner.run(call.job_id)
    Job.objects.filter(pk=call.job_id).update(state="running", lease_until=ago(1))
    result = attach(composing, call)
    assert result["output"]["reward"] == Grade.objects.get().reward > 0
    assert attach(composing, call) == result
    assert composing.call("submit", abc=TUNE)["reason"] == "episode_finished"
    assert (Submission.objects.count(), len(judge.requests)) == (1, 1)


def test_any_other_call_that_a_crash_interrupts_is_not_run_again(api):
    api.start("MimoCode", toys.code_task().pk)
    Episode.objects.update(state="active")
    call = admitted("bash", command="echo once >>file")
    Call.objects.update(begun=True)
    assert "may have taken effect, and was not run again" in text_of(attach(api, call))
    assert Episode.objects.get().events.last().kind == "call_failed"


def test_a_call_is_found_only_in_its_own_session(composing):
    call = admitted()
    composing.start("MimoMusic", "gK-9001")
    for unknown in (call.key.hex, "nonsense"):
        assert result_of(composing.stream(name="submit", task_id=unknown)) == {"fault": calls.UNKNOWN}


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("bash", {"command": "ls"}, "not_found"),
        ("\0\ud83d", {}, "not_found"),
        ("submit", {}, "input_validation"),
        ("submit", {"abc": float("nan")}, "input_validation"),
        ("submit", {"abc": TUNE, "reward": 1}, "input_validation"),
        ("submit", {"abc": "\ud83d"}, "input_validation"),
    ],
)
def test_a_bad_call_is_turned_back_and_logged(name, arguments, reason, composing):
    result = composing.call(name, **arguments)
    assert (result["ok"], result["reason"]) == (False, reason)
    episode = Episode.objects.get()
    assert (episode.state, episode.events.last().kind) == ("active", "call_failed")


def test_a_piece_that_is_too_long_is_refused_and_one_that_is_no_music_earns_0(composing):
    assert "at most 1,000,000 characters" in composing.text("submit", abc="x" * 1_000_001)
    output = composing.call("submit", abc="I cannot compose.")["output"]
    assert (output["reward"], output["finished"]) == (0, True)


@pytest.mark.parametrize("has_judge", [False, True])
def test_a_grade_that_no_judge_completes_is_an_error(has_judge, composing, request):
    if has_judge:
        request.getfixturevalue("judge").respond = lambda prompt: error(500)
    result = composing.call("submit", abc=TUNE)
    episode = Episode.objects.get()
    assert result["fault"].startswith("There is no reward.") and str(episode.accepted_id) in result["fault"]
    assert (episode.accepted.answer, episode.awaits_grade) == (TUNE, has_judge)
    assert not episode.accepted.grades.exclude(reward=None).exists()


def test_a_models_submission_is_graded_again_and_reviewed(composing, client, judge, lead):
    judge.respond = lambda prompt: error(500)
    assert "fault" in composing.call("submit", abc=TUNE)
    episode = Episode.objects.get()
    page, submission = f"/episodes/{episode.pk}/watch/", f"/submissions/{episode.accepted_id}/"
    client.force_login(lead)
    assert f'href="{submission}"' in client.post(page, follow=True).text

    judge.respond = lambda prompt: scores(7)
    client.post(f"{submission}regrade/")
    run_jobs()
    item = client.post(reverse("reviews:pick"), {"submission": episode.accepted_id}).url.partition("?")[0]
    client.post(f"{item}vote/", {"choice": "3"})
    run_jobs()
    graded = Submission.objects.get()
    assert 0 < graded.reviewed_grade.reward < graded.grade.reward
    assert f"Reviewed: {headline(graded.reviewed_grade)}" in client.get(page).text


def test_sessions_and_waiting_calls_are_limited(composing, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_SESSIONS", 1)
    for _ in range(limits.OPEN_CALLS):
        admitted()
    assert composing.post("/MimoMusic/call", name="submit").status_code == 429
    assert composing.post("/create_session").status_code == 429
    sessions.close(Session.objects.get())
    assert composing.post("/create_session").status_code == 200


def test_neither_a_models_episode_nor_its_operators_next_is_a_baseline(
    composing, annotator, teammate, client, judge
):
    judge.script = [scores(7)]
    composing.call("submit", abc=TUNE)
    episode = Episode.objects.get()
    assert (episode.accepted.origin, episode.accepted.author_name) == ("model", "a-model")
    Episode.objects.update(purpose=Purpose.BASELINE)
    _, unexposed = (lifecycle.start(episode.task, each, Purpose.BASELINE) for each in (annotator, teammate))
    assert list(baselines.baselines(Episode.objects.all())) == [unexposed]


def test_the_list_holds_ones_own_models_and_for_a_lead_all(
    composing, client, annotator, teammate, lead, judge
):
    judge.script = [scores(7)]
    composing.call("submit", abc=TUNE)
    composing.start("MimoMusic", "gK-9001", env={"MODEL_NAME": "<i>other</i>"})

    def listed(user, **query):
        client.force_login(user)
        page = client.get("/models/", query)
        assert "<i>" not in page.text
        return [episode.solver_name for episode in page.context["page"]], "Reward 0." in page.text

    assert listed(annotator) == (["<i>other</i>", "a-model"], True)
    assert listed(lead) == (["<i>other</i>", "a-model"], False)  # who could still vote blind
    assert listed(annotator, model="OTHER", state="active") == (["<i>other</i>"], False)
    assert listed(teammate) == ([], False)
