"""The console's server, with a route more for each way in which a view can give a long response."""

import sys
from pathlib import Path

import django
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.core.management import call_command
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.urls import get_resolver, path

BLOCKS = 64


def blocks():
    return (bytes([number]) * 2**20 for number in range(BLOCKS))


async def awaited_blocks():
    for block in blocks():
        yield block


def whole():
    response = HttpResponse((settings.MIMO_HOME / "long").read_bytes(), "audio/midi", status=203)
    response.set_cookie("kept", "yes")
    return response


def stored():
    return FileResponse((settings.MIMO_HOME / "long").open("rb"))


KINDS = {
    "whole": whole,
    "file": stored,
    "iterator": lambda: StreamingHttpResponse(blocks()),
    "awaited": lambda: StreamingHttpResponse(awaited_blocks()),
}


@login_not_required
def reply(request, kind):
    return KINDS[kind]()


@login_not_required
def set_patience(request, seconds):
    from mimo_site.bodies import outflow

    outflow.STALLED_SECONDS = seconds
    return HttpResponse()


if __name__ == "__main__":
    django.setup()
    with Path(settings.MIMO_HOME, "long").open("wb") as file:
        file.writelines(blocks())
    get_resolver().url_patterns[:0] = [
        path("patience/<int:seconds>", set_patience),
        path("long/<kind>", reply),
    ]
    call_command(*sys.argv[1:])
