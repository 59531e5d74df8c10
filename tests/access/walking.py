"""Trying one row of the table as everybody. The result is what is wrong, in words."""

import asyncio
import gzip
import re
from contextlib import contextmanager, suppress
from http.cookies import SimpleCookie
from itertools import product

from channels.testing import WebsocketCommunicator
from django.db import connection, transaction
from django.urls import NoReverseMatch, URLResolver, get_resolver, reverse

from mimo_site import asgi
from tests.access.people import MAY_SEE, Person, Secret
from tests.access.row import TokenRow
from tests.access.world import ARGUMENTS

WRITE = re.compile(r'(?:INSERT .*?INTO|UPDATE|DELETE FROM) "(\w+)"(?! SET "(?:seen|used)_at")')


def page_routes(patterns=None, namespace="", arguments=()):
    """Each route's name and the names of its arguments. One with no name goes by its pattern."""
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        names = (*arguments, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from page_routes(entry.url_patterns, inner, names)
        else:
            yield namespace + (entry.name or str(entry.pattern)), names


def socket_routes():
    return [f"socket:{route.pattern}" for route in asgi.application.application_mapping["websocket"].routes]


def address_and_data(row, world):
    given = ARGUMENTS | row.arguments
    names = dict(page_routes())[row.name]
    address = reverse(row.name, kwargs={name: world.value(given[name]) for name in names})
    return address, {name: world.value(value) for name, value in row.send.items()}


def most_trusted(row):
    return next((each for each in reversed(Person) if each in row.who), Person.OPEN_LEAD)


def walk_page(row, world, client):
    seen = set()
    with _undone():
        address, data = address_and_data(row, world)
        methods = ["get", "post"]
        for person in reversed(Person):
            statuses, let_in = [], False
            for method in tuple(methods):
                response, text, written = _request(client, method, address, data, **_as(person, row, world))
                where = f"{row.name}: {method.upper()} {address} as {person.value}"
                statuses.append(response.status_code)
                if response.status_code == 405:
                    methods.remove(method)
                allowed = row.discloses if method == "post" and person in row.who else set()
                seen |= (found := _secrets(text))
                yield from _leaks(where, found - allowed, person)
                if response.status_code >= 500:
                    yield f"{where} broke: {response.exc_info and response.exc_info[1]!r}"
                elif not _turned_away(response):
                    let_in = True
                elif written and person not in row.who:
                    yield f"{where} was turned away, but wrote to {sorted(written)}"
            yield from _admission(row, person, let_in, f"{address} answered {statuses}")
    yield from _unshown(row, seen)


def walk_oddly(row, world, client, names):
    """With values that no database takes: in the address, for each thing sent, and for all `names`."""
    person = most_trusted(row)
    with _undone():
        given = ARGUMENTS | row.arguments
        arguments = {name: world.value(given[name]) for name in dict(page_routes())[row.name]}
        address = reverse(row.name, kwargs=arguments)
        data = {name: world.value(value) for name, value in row.send.items()}
        for odd in ("a\0b", str(2**70)):
            tries = [(address, dict.fromkeys(names, odd) | data), *((address, data | {n: odd}) for n in data)]
            for name in arguments:
                with suppress(NoReverseMatch):
                    tries.append((reverse(row.name, kwargs=arguments | {name: odd}), data))
            for (where, sent), method in product(tries, ("get", "post")):
                response, _, _ = _request(client, method, where, sent, **_as(person, row, world))
                if response.status_code >= 500:
                    error = response.exc_info and response.exc_info[1]
                    yield f"{row.name}: {method.upper()} {where} with {odd!r} broke: {error!r}"


async def walk_sockets(rows, world, recorder):
    """In one event loop with the terminals' recorder, as in the server."""
    recording = asyncio.create_task(recorder.run("a test"))
    try:
        return [fault for row in rows for fault in await _walk_socket(row, world)]
    finally:
        await recorder.stop()
        recording.cancel()


async def _walk_socket(row, world):
    given, seen, wrong = ARGUMENTS | row.arguments, set(), []
    pattern = row.name.removeprefix("socket:") or "ws/no-such-socket/"
    address = "/" + re.sub(r"<\w+:(\w+)>", lambda part: world.value(given[part[1]]), pattern)
    for person in Person:
        let_in, text = await _listen(address, world.cookies[person], "http://testserver")
        seen |= (found := _secrets(text))
        wrong += _leaks(f"{address} as {person.value}", found, person)
        wrong += _admission(row, person, let_in, address)
        if let_in and (await _listen(address, world.cookies[person], "http://testserver:81"))[0]:
            wrong.append(f"{address} lets in another site's page as {person.value}")
    return [*wrong, *_unshown(row, seen)]


def _admission(row, person, let_in, evidence):
    if person not in row.asked and let_in != (person in row.who):
        yield f"{row.name} {'lets in' if let_in else 'turns away'} {person.value}: {evidence}"


def _leaks(where, found, person):
    for secret in found - MAY_SEE[person]:
        yield f"{where} leaks {secret.name}"


def _unshown(row, seen):
    for secret in row.shows - seen:
        yield f"{row.name} showed {secret.name} to nobody"


def _secrets(text):
    return {secret for secret in Secret if secret.value.encode() in text}


def _turned_away(response):
    to_sign_in = response.get("Location", "").startswith(f"{reverse('accounts:sign_in')}?next=")
    return to_sign_in or response.status_code in (401, 403, 404, 405)


@contextmanager
def _undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _as(person, row, world):
    """A cookie must not open the API, nor a token a page."""
    outside = person == Person.OUTSIDER
    if isinstance(row, TokenRow):
        return {
            "cookies": world.cookies[Person.OPEN_LEAD] if outside else {},
            "headers": {"X-API-Key": world.tokens[person], "X-Session-ID": world.session.pk.hex},
            "content_type": "application/json",
        }
    headers = {"X-API-Key": world.tokens[Person.OPEN_LEAD]} if outside else {}
    return {"cookies": world.cookies[person], "headers": headers}


def _request(client, method, address, data, cookies, **options):
    """The reply, all its bytes, and the tables that it wrote to. The world is left as it was."""
    written = set()

    def note(execute, sql, *rest):
        written.update(WRITE.findall(sql))
        return execute(sql, *rest)

    client.cookies = SimpleCookie(cookies)
    with _undone(), connection.execute_wrapper(note):
        response = getattr(client, method)(address, data, **options)
        body = b"".join(response)
    if response.get("Content-Encoding") == "gzip":
        body = gzip.decompress(body)
    return response, response.serialize_headers() + body, written


async def _listen(address, cookies, origin):
    cookie = "; ".join(f"{name}={value}" for name, value in cookies.items())
    headers = [(b"host", b"testserver"), (b"origin", origin.encode()), (b"cookie", cookie.encode())]
    socket = WebsocketCommunicator(asgi.application, address, headers)
    let_in, _ = await socket.connect(timeout=60)
    frames = [await socket.receive_output(timeout=60)] if let_in else []
    while let_in and not await socket.receive_nothing(0.2):
        frames.append(await socket.receive_output())
    await socket.disconnect(timeout=60)
    return let_in, b"".join(frame.get("bytes") or frame.get("text", "").encode() for frame in frames)
