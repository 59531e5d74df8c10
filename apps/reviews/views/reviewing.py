"""The review screen. A vote or a skip is answered with the next page, whose address is Content-Location."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from apps.accounts.access import require_reviewer, signed_in
from apps.accounts.models import User
from apps.jobs.errors import Failure
from apps.reviews import serving, voting
from apps.reviews.disclosure import Disclosure, disclose
from apps.reviews.models import Item, Queue, Vote
from apps.reviews.views.evidence import ITEMS, evidence_of, opened_item, reviewable_item
from apps.tasks.exposure import expose, is_exposed

MOST_SKIPPED = 500  # in one sitting; the oldest then come round again


@require_POST
def start(request: HttpRequest, queue_id: int) -> HttpResponse:
    require_reviewer(request)
    queue = get_object_or_404(Queue, pk=queue_id)
    request.session.update({_started(queue): True, _skips(queue): []})
    return redirect(_address(_serve(request, queue), queue))


@require_POST
def confirm(request: HttpRequest, item_id: int) -> HttpResponse:
    item = reviewable_item(request, item_id)
    if queue := _queue_of(request, item):
        request.session[_started(queue)] = True
    _expose(signed_in(request), item)
    return redirect(_address(item, queue))


@require_safe
def item_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item = reviewable_item(request, item_id)
    return _screen(request, item, _queue_of(request, item))


@require_safe
def end(request: HttpRequest, queue_id: int) -> HttpResponse:
    require_reviewer(request)
    return _screen(request, None, get_object_or_404(Queue, pk=queue_id))


@require_POST
def vote(request: HttpRequest, item_id: int) -> HttpResponse:
    item = opened_item(request, item_id)
    queue = _queue_of(request, item)
    choice, reason, quote = (request.POST.get(name, "") for name in ("choice", "reason", "quote"))
    try:
        cast = voting.cast(item, signed_in(request), choice, reason, quote)
    except Failure as failure:
        return HttpResponse(str(failure), content_type="text/plain; charset=utf-8", status=400)
    if queue is None or cast.verdict == Vote.Choice.WITHDRAWN:
        return _screen(request, ITEMS.get(pk=item.pk), queue)
    return _screen(request, _serve(request, queue), queue, item)


@require_POST
def skip(request: HttpRequest, item_id: int) -> HttpResponse:
    item = reviewable_item(request, item_id)
    if (queue := _queue_of(request, item)) is None:
        raise Http404("An item is skipped within a queue.")
    request.session[_skips(queue)] = [*request.session.get(_skips(queue), []), item.pk][-MOST_SKIPPED:]
    return _screen(request, _serve(request, queue), queue)


def _screen(
    request: HttpRequest, item: Item | None, queue: Queue | None, voted_on: Item | None = None
) -> HttpResponse:
    user = signed_in(request)
    context: dict[str, Any] = {"queue": queue, "in_queue": f"?queue={queue.pk}" if queue else ""}
    if item and not is_exposed(user, item.submission.task):
        template = "reviews/item_confirm.html"
        context |= {"item_id": item.pk, "task": item.submission.task}
    else:
        template = "reviews/item.html" if item else "reviews/item_end.html"
        context |= _item_facts(item, user) if item else {}
        if queue:
            done, left = serving.progress(queue, user)
            context |= {"done": done, "left": left, "total": done + left}
            context["told"] = context.get("own") or _last_vote(user, queue, voted_on)
        if queue and not item:
            context["why_empty"] = "" if left else serving.why_empty(queue, user)
            context["unreadable"] = serving.unreadable(queue, user)
    response = render(request, template, context)
    response["Content-Location"] = _address(item, queue)
    response["Cache-Control"] = "no-store"  # Back must show the vote, not the page from before it
    return response


def _item_facts(item: Item, user: User) -> dict[str, Any]:
    own = disclose(item, user)
    seen = own is None and voting.has_seen(user, item)
    return {**evidence_of(item), "own": own, "told": own, "seen": seen}


def _last_vote(user: User, queue: Queue, item: Item | None) -> Disclosure | None:
    if item:
        return disclose(item, user)
    last = (
        Vote.objects.filter(reviewer=user, item__entries__queue=queue).values_list("item", flat=True).last()
    )
    return disclose(ITEMS.get(pk=last), user) if last else None


def _serve(request: HttpRequest, queue: Queue) -> Item | None:
    user = signed_in(request)
    item = serving.next_item(queue, user, request.session.get(_skips(queue), []), ITEMS)
    if item and request.session.get(_started(queue)):
        _expose(user, item)
    return item


def _expose(user: User, item: Item) -> None:
    if not is_exposed(user, item.submission.task):
        expose(user, item.submission.task, "Reviewed an answer")


def _queue_of(request: HttpRequest, item: Item) -> Queue | None:
    number = request.GET.get("queue") or request.POST.get("queue")
    if not number:
        return None
    if not (number.isascii() and number.isdigit() and len(number) < 19):
        raise Http404("A queue is named by its number.")
    return get_object_or_404(item.queues, pk=number)


def _address(item: Item | None, queue: Queue | None) -> str:
    if item:
        return item.get_absolute_url() + (f"?queue={queue.pk}" if queue else "")
    return reverse("reviews:end", args=[queue and queue.pk])


def _started(queue: Queue) -> str:
    """In the session: they have agreed to see whatever this queue serves."""
    return f"queue-{queue.pk}-started"


def _skips(queue: Queue) -> str:
    return f"queue-{queue.pk}-skipped"
