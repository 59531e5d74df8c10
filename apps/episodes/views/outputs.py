"""A grading step's output, for the views that have made sure that it may be seen."""

import gzip
from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render

from apps.grading.models import Step
from apps.paths import attachment

TAIL_BYTES = 64 * 1024
BLOCK_BYTES = 2**20


def tail(request: HttpRequest, step: Step, download_url: str) -> HttpResponse:
    last, size = b"", 0
    for block in _blocks(step):
        last, size = (last + block)[-TAIL_BYTES:], size + len(block)
    text = last.decode(errors="replace")
    context = {"text": text, "size": size, "cut": size > TAIL_BYTES, "download_url": download_url}
    return render(request, "grading/step_output.html", context)


def whole(step: Step) -> StreamingHttpResponse:
    headers = attachment(f"step-{step.pk}.log")
    return StreamingHttpResponse(_blocks(step), content_type="text/plain; charset=utf-8", headers=headers)


def _blocks(step: Step) -> Iterator[bytes]:
    with step.output.open("rb") as stored, gzip.open(stored) as output:
        while block := output.read(BLOCK_BYTES):
            yield block
