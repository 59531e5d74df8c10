import re
import uuid

import pytest
from django.urls import URLResolver, get_resolver

from apps.episodes import lifecycle
from apps.episodes.models import Purpose
from tests.support.toys import code_task

PUBLIC = {"healthz", "sign-in/", "sign-in/<str:token>/", "join/<str:token>/", "new-password/<str:token>/"}


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            yield prefix + str(entry.pattern)


def address(route, known):
    return "/" + re.sub(r"<(\w+):\w+>", lambda part: str(known) if part[1] == "uuid" else "1", route)


@pytest.mark.parametrize("route", sorted(set(routes()) - PUBLIC))
def test_every_page_needs_a_sign_in(client, db, route):
    for response in (client.get(address(route, uuid.uuid4())), client.post(address(route, uuid.uuid4()))):
        assert response.status_code == 302 and response.url.startswith("/sign-in/?next=")


@pytest.mark.parametrize("route", [route for route in routes() if "<uuid:episode_id>" in route])
def test_an_episode_is_its_solvers_alone(client, annotator, teammate, route):
    episode = lifecycle.start(code_task(), annotator, Purpose.PRACTICE)
    client.force_login(teammate)
    answers = {method(address(route, episode.pk)).status_code for method in (client.get, client.post)}
    assert 404 in answers and answers <= {404, 405}


def test_a_pause_withholds_the_brief_the_files_and_the_recording(client, annotator):
    episode = lifecycle.start(code_task(), annotator, Purpose.PRACTICE)
    episode.state = "paused"
    episode.save()
    client.force_login(annotator)
    for page in (
        "brief/",
        "files/",
        "file/?path=a",
        "changes/",
        "download/?path=a",
        "terminals/1/recording.cast",
    ):
        assert client.get(episode.get_absolute_url() + page).json()["code"] == "not_active"
