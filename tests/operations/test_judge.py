import json
from dataclasses import replace
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from apps.grading.meter import StoredMeter
from apps.grading.models import Caller, JudgeCall
from apps.operations.judge import DAYS, Tally, usage
from tests.support.answers import TUNE, answered, grade_again, music_task, scores
from tests.support.judge import error, says

pytestmark = pytest.mark.django_db


def without_usage(reply):
    return replace(reply, body=json.dumps({**json.loads(reply.body), "usage": None}))


def test_every_request_counts_once_and_unknown_usage_is_not_zero(judge, client, lead, settings):
    judge.script = [error(500), says("No score."), without_usage(scores(7)), scores(8)]
    grade_again(answered(music_task(), TUNE))

    assert len(judge.requests) == 4
    tally = Tally(4, failures=2, unmeasured=2, tokens_in=240, tokens_out=60, callers={"grading": 4})
    assert usage().by_model == {settings.MIMO_MUSIC_JUDGE_MODEL: tally}
    client.force_login(lead)
    assert "≥ 240" in client.get("/operations/").text


def test_a_call_that_was_cut_short_has_neither_failed_nor_cost_nothing():
    StoredMeter(Caller.LAB).begin("a-model")
    assert usage().by_model == {"a-model": Tally(1, unfinished=1, unmeasured=1, callers={"lab": 1})}


def test_calls_are_added_up_by_day_and_model_for_a_month():
    today = timezone.now().date()
    first = today - timedelta(DAYS - 1)
    calls = [(today, "a", "lab"), (today, "a", "audit"), (today, "b", "lab"), (first, "a", "lab")]
    for day, model, caller in [*calls, (first - timedelta(1), "a", "lab")]:
        JudgeCall.objects.create(
            day=day, model=model, caller=caller, failed=False, input_tokens=5, output_tokens=0
        )
    found = usage()
    assert [(*key, tally.tokens) for key, tally in found.by_day.items()] == [
        (today, "a", (10, 0)),
        (today, "b", (5, 0)),
        (first, "a", (5, 0)),
    ]
    assert found.by_model["a"].callers == {"lab": 2, "audit": 1}


def test_an_older_stores_exchanges_are_counted_as_they_would_have_been(judge):
    judge.script = [says("No score."), scores(7), scores(8)]
    task = music_task()
    answered(task, TUNE)
    answered(task, TUNE, origin="probe")
    counted = usage()
    assert [tally.callers for tally in counted.by_model.values()] == [{"grading": 2, "lab": 1}]

    JudgeCall.objects.all().delete()
    import_module("apps.grading.migrations.0004_count_earlier_calls").count(apps, None)
    assert usage() == counted
