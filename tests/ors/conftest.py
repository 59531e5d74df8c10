"""The API within the test's own process and transaction. No job runs but while a call is followed."""

import warnings

import pytest
from asgiref.sync import sync_to_async
from django.test import Client

from apps.accounts import api_tokens
from apps.api.ors import limits, streams
from apps.jobs import runner
from tests.ors.protocol import Caller
from tests.support.answers import music_task
from tests.support.loop import keep_api_on_this_thread


class InnerCaller(Caller):
    def send(self, method, path, body=None):
        client = Client(enforce_csrf_checks=True, headers=self.headers)
        return getattr(client, method.lower())(path, body, content_type="application/json")

    def lines(self, response):
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "StreamingHttpResponse must consume")
            return b"".join(response).decode().split("\n")


def run_jobs():
    for job in runner.claimable().filter(kind__in=["run_tool", "grade"]):
        runner.run(job.pk)


@pytest.fixture
def connect(db, monkeypatch):
    keep_api_on_this_thread(monkeypatch)
    monkeypatch.setattr(streams, "pause", lambda since: sync_to_async(run_jobs)())
    monkeypatch.setattr(limits, "START_WAIT_SECONDS", 0)
    return lambda user, secret=None: InnerCaller("", secret or api_tokens.issue(user, "a-model")[1])


@pytest.fixture
def api(connect, annotator):
    return connect(annotator)


@pytest.fixture
def composing(api):
    return api.start("MimoMusic", music_task().pk)
