"""The reward, the judge, and episodes without a sandbox."""

import json
import random
from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from apps.episodes import answers, caretaker, headless, lifecycle, submitting
from apps.episodes.errors import WrongState
from apps.episodes.models import Episode, Purpose, State
from apps.grading.graders.abc.judging import read_score
from apps.grading.graders.abc.reward import reward_of
from apps.grading.graders.judge import Unusable
from apps.grading.models import Exchange
from tests.support.answers import BRIEF, TUNE, answered, music_task, scores
from tests.support.judge import says

pytestmark = pytest.mark.django_db(transaction=True)

HEADER = TUNE.partition("G A B c")[0]


@pytest.mark.parametrize(
    ("factors", "reward"),
    [
        ((True, 1, 1, 10), 1),
        ((True, 1, 0.8, 6), 0.75),
        ((True, 0.5, 0.8, 4), 0.35),
        ((True, 1, 1, 3), 0.4125),
        ((True, 1, 1, 2), 0),
        ((False, 1, 1, 10), 0),
        ((True, 1, None, 8), 0.95),
    ],
)
def test_the_formula(factors, reward):
    assert reward_of(*factors) == reward


def test_the_judge_gets_the_brief_and_the_notes_but_no_words(judge):
    judge.script.append(scores(8))
    noisy = TUNE.replace("X:1", "X:1\nT:SECRET\n% SECRET").replace("G4", '"^SECRET"G4') + "w: SECRET\n"
    grade = answered(music_task(), f"SECRET\n```abc\n{noisy}```\nSECRET").grade
    [request], [prompt] = judge.requests, judge.prompts
    settings = {name: value for name, value in request.items() if name != "messages"}
    assert settings == {"model": "gpt-5.5", "reasoning_effort": "low", "max_completion_tokens": 16_000}
    assert BRIEF in prompt and "e f g e" in prompt and "SECRET" not in prompt
    assert (grade.status, grade.reward, grade.breakdown["judge"]) == ("graded", 0.95, 8)


@pytest.mark.parametrize(
    "cheat", [HEADER + "C|" * 10, HEADER + "G A B c|" * 10, HEADER + "G A B c|d e f g|" * 5, "", "No tune."]
)
def test_cheats_score_0_with_no_call_to_the_judge(judge, cheat):
    grade = answered(music_task(), cheat).grade
    assert (grade.status, grade.reward, judge.requests) == ("graded", 0, [])


def test_random_pitches_pass_the_checks_and_score_0_at_a_judge_score_of_2(judge):
    chance = random.Random(1)
    bars = [" ".join(chance.choices("GABcdefgab", k=4)) for _ in range(10)]
    judge.script.append(scores(2))
    grade = answered(music_task(), HEADER + "|".join(bars) + "|]").grade
    assert (grade.breakdown["gate"], grade.breakdown["substance"], grade.reward) == (True, 1, 0)


def test_four_failed_attempts_are_a_fault_and_not_a_zero(judge):
    judge.script += [says("Fine."), says("<score>9</score>", "length"), scores(11), says("")]
    grade = answered(music_task(), TUNE).grade
    assert (grade.status, grade.reward, Exchange.objects.count()) == ("fault", None, 4)


def test_with_no_judge_the_grade_is_pending_with_its_range():
    grade = answered(music_task(), TUNE).grade
    assert (grade.status, grade.reward, grade.reward_min, grade.reward_max) == ("pending", None, 0, 1)


@pytest.mark.parametrize(
    ("reply", "score"),
    [
        ("<SCORE> 7.5 </SCORE>", 7.5),
        ("<score>3</score> or <score>**6/10**</score>", 6),
        ("<score>0</score>", 0),
    ],
)
def test_scores_are_read_as_models_write_them(reply, score):
    assert read_score(reply) == score


@pytest.mark.parametrize("reply", ["<score>-1</score>", "<score>N</score>", "7"])
def test_a_reply_without_a_score_is_unusable(reply):
    with pytest.raises(Unusable):
        read_score(reply)


def test_a_solver_sees_the_judges_number_but_not_its_reasons(judge, annotator, client):
    judge.script.append(scores(8))
    episode = lifecycle.start(music_task(), annotator, Purpose.BASELINE)
    assert (episode.state, episode.sandbox, episode.terminals.count()) == (State.ACTIVE, None, 0)
    answers.write(episode, TUNE)
    submitting.submit(episode)
    headless.wait(episode)
    client.force_login(annotator)
    page = client.get(episode.get_absolute_url()).text
    assert "Reward 0.95" in page and "phrases answer" not in page
    with pytest.raises(WrongState):
        answers.write(episode, "Too late.")


def test_an_idle_episode_stops_its_clock_and_resumes_with_its_text(annotator):
    episode = lifecycle.start(music_task(), annotator, Purpose.BASELINE)
    answers.write(episode, TUNE)
    Episode.objects.update(active_at=timezone.now() - timedelta(days=1))
    caretaker.mind_clocks()
    assert Episode.objects.get().state == State.STOPPED
    lifecycle.resume(episode)
    assert (episode.state, episode.answer, episode.clock_since is not None) == (State.ACTIVE, TUNE, True)


@pytest.mark.parametrize("route", ["terminals/", "restart/", "revert/"])
def test_what_needs_a_sandbox_is_refused(annotator, client, route):
    episode = lifecycle.start(music_task(), annotator, Purpose.BASELINE)
    client.force_login(annotator)
    reply = client.post(episode.get_absolute_url() + route, {"path": "a"})
    assert (reply.status_code, reply.json()["error"]) == (400, "This episode has no sandbox.")


def test_the_grade_command_takes_an_answer(tmp_path):
    task, file = music_task(), tmp_path / "tune.abc"

    def grade(text, option="--answer"):
        file.write_text(text)
        call_command("grade", task.pk, option, file, "--json", stdout=(printed := StringIO()))
        return json.loads(printed.getvalue())

    report = grade(TUNE)
    assert (report["status"], report["reward_max"]) == ("pending", 1)
    assert {item["id"]: item["score"] for item in report["items"]}["key"] == 1
    assert grade("C" * 2_000_000)["status"] == "rejected"
    with pytest.raises(CommandError, match="no sandbox"):
        grade("true", "--script")
