"""What every socket does again and again is done for all of them at once."""

import asyncio
from datetime import timedelta

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from apps.accounts.models import Role, User
from apps.accounts.sockets import socket_users
from apps.episodes import lifecycle, watching
from apps.episodes.consumers.state import EpisodeConsumer
from apps.episodes.consumers.terminal import TerminalConsumer
from apps.episodes.loop import together
from apps.episodes.models import Episode, State, Terminal
from apps.episodes.terminals import chunks
from apps.episodes.terminals.recording import OUTPUT, Frame
from tests.support.toys import code_task


def people(count):
    return [User.objects.create(username=f"person-{n}") for n in range(count)]


def scope_of(user, origin="http://localhost", **route):
    client = Client()
    client.force_login(user)
    cookie = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"
    headers = [(b"host", b"localhost"), (b"origin", origin.encode()), (b"cookie", cookie.encode())]
    return {"headers": headers, "url_route": {"kwargs": route}, "key": client.session.session_key}


def socket_on(episode, user, kind=EpisodeConsumer, number=1):
    socket = kind()
    socket.scope = scope_of(user, episode_id=episode.pk, number=number)
    return socket


@pytest.fixture
def episodes(db):
    task = code_task()
    started = [lifecycle.start(task, person, "practice") for person in people(4)]
    Episode.objects.update(state=State.ACTIVE)
    return started


def test_each_of_many_sockets_loses_its_user_for_its_own_reason(db):
    users = stays, _, _, deactivated, reset, stranger = people(6)
    scopes = [scope_of(user) for user in users]
    assert socket_users(scopes) == users
    Session.objects.filter(pk=scopes[1]["key"]).delete()
    Session.objects.filter(pk=scopes[2]["key"]).update(expire_date=timezone.now())
    User.objects.filter(pk=deactivated.pk).update(is_active=False)
    User.objects.filter(pk=reset.pk).update(password="another")
    scopes[5] = scope_of(stranger, origin="http://localhost:9999")
    assert socket_users(scopes) == [stays, None, None, None, None, None]


def test_a_socket_outlives_a_rotation_of_the_secret_key(db, settings):
    [user] = people(1)
    scope = scope_of(user)
    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "the next key", [settings.SECRET_KEY]
    assert socket_users([scope]) == [user]


def test_many_sockets_take_the_queries_of_one_and_each_hears_only_of_its_own(
    episodes, django_assert_num_queries
):
    first, second, *_ = episodes
    Terminal.objects.create(episode=second, number=2)
    watching.begin(first, User.objects.create(username="lead", role=Role.LEAD))
    sockets = [socket_on(episode, episode.solver) for episode in episodes]
    intruder = socket_on(first, second.solver)
    with django_assert_num_queries(6):
        *statuses, refused = EpisodeConsumer.statuses([*sockets, intruder])
    assert [(status["terminals"], status["watchers"]) for status in statuses] == [
        ([1], ["lead"]),
        ([1, 2], []),
        ([1], []),
        ([1], []),
    ]
    assert refused is None


def test_a_terminal_is_kept_only_by_its_solver_while_it_is_open_and_in_use(episodes):
    kept, paused, closed, other = episodes
    sockets = [socket_on(episode, episode.solver, TerminalConsumer) for episode in (kept, paused, closed)]
    sockets += [
        socket_on(kept, other.solver, TerminalConsumer),
        socket_on(kept, kept.solver, TerminalConsumer, 2),
    ]
    Episode.objects.filter(pk=paused.pk).update(state=State.PAUSED)
    closed.terminals.update(closed_at=timezone.now())
    assert TerminalConsumer.own_terminals(sockets) == [kept.terminals.get().pk, None, None, None, None]


def test_typing_starts_one_clock_keeps_another_going_and_takes_an_outage_back(episodes):
    _, running, interrupted, absent = episodes
    earlier = timezone.now() - timedelta(minutes=10)
    Episode.objects.update(active_at=earlier)
    Episode.objects.filter(pk=running.pk).update(clock_since=earlier)
    Episode.objects.filter(pk=interrupted.pk).update(clock_since=earlier, served_at=earlier)
    lifecycle.mark_all_present([episode.pk for episode in episodes if episode != absent])
    for episode in episodes:
        episode.refresh_from_db()
    assert [(each.active_at > earlier, bool(each.clock_since), each.seconds // 60) for each in episodes] == [
        (True, True, 0),
        (True, True, 10),
        (True, True, 0),
        (False, False, 0),
    ]


def test_a_recorder_that_has_lost_one_terminal_still_stores_the_others(episodes):
    terminals = [episode.terminals.get() for episode in episodes[:2]]
    Terminal.objects.filter(pk=terminals[0].pk).update(recorder="another")
    pieces = [chunks.Piece(each, [Frame(1, OUTPUT, b"text")], {"columns": 7}) for each in terminals]
    assert chunks.store(pieces) == [False, True]
    stored = [(chunks.recent_output(each), Terminal.objects.get(pk=each.pk).columns) for each in terminals]
    assert stored == [(b"", Terminal.COLUMNS), (b"text", 7)]


def test_those_who_join_share_one_call_and_its_failure_and_one_who_left_is_not_asked_about():
    calls = []

    def divide(numbers):
        calls.append(numbers)
        return [12 // number for number in numbers]

    async def ask():
        answers = [together(0, divide, number) for number in (2, 0, 3)]
        answers.pop(1).cancel()
        first = await asyncio.gather(*answers)
        return first, await asyncio.gather(
            together(0, divide, 0), together(0, divide, 4), return_exceptions=True
        )

    first, second = asyncio.run(ask())
    assert calls == [[2, 3], [0, 4]]
    assert first == [6, 4] and [type(each) for each in second] == [ZeroDivisionError] * 2
