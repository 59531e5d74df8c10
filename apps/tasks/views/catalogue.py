"""The list of tasks, and a random one of them."""

import random
from dataclasses import replace
from itertools import islice

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django_htmx.http import replace_url

from apps.accounts.access import signed_in
from apps.decoding import as_text
from apps.tasks import browsing, search
from apps.tasks.models import Standing, Task
from apps.tasks.views.statuses import attempts_of

PAGE_SIZE = 50
MAX_CHOICES = 50
SHOWN_OPTIONS = 6


def task_list(request: HttpRequest) -> HttpResponse:
    selection = selection_of(request)
    found = browsing.Found(selection)
    options = found.options
    page = Paginator(range(found.total), PAGE_SIZE).get_page(request.GET.get("page"))
    start = (page.number - 1) * PAGE_SIZE
    ids = list(islice(found.ids(), start, start + PAGE_SIZE))
    tasks = Task.objects.in_bulk(ids)
    context = {
        "text": selection.text,
        "max_length": search.MAX_QUERY_CHARACTERS,
        "query": query_of(selection),
        "query_without_facets": query_of(replace(selection, chosen={})),
        "has_choices": bool(selection.chosen),
        "facets": [_facet(facet, options[facet.name]) for facet in browsing.FACETS if options[facet.name]],
        "page": page,
        "tasks": [(tasks[task_id], found.statuses.get(task_id)) for task_id in ids],
        "dropped": next((each.count for each in options["split"] if each.value == Standing.DROPPED), 0),
        "has_dataset": Task.objects.filter(is_sample=False).exists(),
    }
    if request.headers.get("HX-Target") == "catalogue":
        return replace_url(render(request, "tasks/results.html", context), _list_url(selection))
    return render(request, "tasks/list.html", context)


def random_task(request: HttpRequest) -> HttpResponse:
    """Excluded and tried tasks are picked only if the filter asks for them or leaves no other."""
    selection = selection_of(request)
    usable = {"split": ["train", "sample"], **selection.chosen}
    for chosen in ({"status": [browsing.UNTRIED], **usable}, usable, selection.chosen):
        if ids := list(browsing.matches(replace(selection, chosen=chosen)).values_list("pk", flat=True)):
            return redirect("tasks:detail", random.choice(ids))
    messages.warning(request, "No task matches, so there is none to pick.")
    return redirect(_list_url(selection))


def selection_of(request: HttpRequest) -> browsing.Selection:
    chosen = {
        facet.name: values
        for facet in browsing.FACETS
        if (values := [each for each in request.GET.getlist(facet.name) if each and each.isprintable()])
    }
    return browsing.Selection(
        text=as_text(request.GET.get("q", "")[: search.MAX_QUERY_CHARACTERS]),
        chosen={name: values[:MAX_CHOICES] for name, values in chosen.items()},
        attempts=attempts_of(signed_in(request)),
    )


def query_of(selection: browsing.Selection) -> str:
    return urlencode({"q": [selection.text] if selection.text else [], **selection.chosen}, doseq=True)


def _list_url(selection: browsing.Selection) -> str:
    return f"{reverse('tasks:list')}?{query_of(selection)}".removesuffix("?")


def _facet(facet: browsing.Facet, options: list[browsing.Option]) -> dict[str, object]:
    """A long facet is folded, but never over a chosen option."""
    cut = len(options) if len(options) <= SHOWN_OPTIONS + 1 else SHOWN_OPTIONS
    return {
        "name": facet.name,
        "label": facet.label,
        "shown": options[:cut] + [option for option in options[cut:] if option.chosen],
        "folded": [option for option in options[cut:] if not option.chosen],
    }
