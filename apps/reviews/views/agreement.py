from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import require_lead
from apps.lab.trying.tuning import is_held_out
from apps.reviews import disputes, queues, voting
from apps.reviews.agreement import listing, reports, tables, wording
from apps.reviews.agreement.cases import BLIND, EXAMPLES, PICKED, RANDOM, SETTLED
from apps.reviews.agreement.figures import FEW
from apps.reviews.models import Item, Vote

PAGE_SIZE = 50


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    require_lead(request)
    name = reports.sample_named(request.GET.get("sample"))
    other = PICKED if name == RANDOM else RANDOM
    view = SETTLED if request.GET.get("view") == SETTLED else BLIND
    sample = reports.of_stored_sample(name)
    sections = tables.sections(sample, name, view)
    context = {
        "sample": name,
        "picked": name == PICKED,
        "examples": queues.of_examples(),
        "of_examples": wording.OF_EXAMPLES,
        "few": FEW,
        "sections": sections,
        "unreviewed": sample["unreviewed"],
        "others": not sections and Vote.objects.filter(item__in=reports.sample_items(other)).exists(),
        "unsettled": 0 if name == EXAMPLES else disputes.unsettled().count(),
    }
    return render(request, "agreement/overview.html", context)


@require_safe
def items(request: HttpRequest) -> HttpResponse:
    """It shows verdicts, but no rubric and no answer: those wait for the settling page's button."""
    lead = require_lead(request)
    found = listing.behind(request.GET.dict())
    page = Paginator(found.cases, PAGE_SIZE).get_page(request.GET.get("page"))
    stored = Item.objects.select_related("submission__task").in_bulk([int(case.item) for case in page])
    with transaction.atomic():
        for item in stored.values():
            voting.note_sighting(lead, item.submission, item.item_id)
    rows = [
        {
            "item": stored[int(case.item)],
            "tier": case.tier,
            "held_out": is_held_out(stored[int(case.item)].submission.task_id),
            "judge": wording.verdict(case, case.verdict(found.version)),
            "people": wording.verdict(case, case.people(found.view)),
            "votes": [
                (name, "no verdict" if vote is None else wording.verdict(case, vote))
                for name, vote in case.votes.items()
            ],
            "cause": wording.cause(case.cause or ""),
        }
        for case in page
    ]
    examples = queues.of_examples() if request.GET.get("sample") == EXAMPLES else None
    context = {"page": page, "rows": rows, "terms": found.terms, "examples": examples}
    return render(request, "agreement/items.html", context)
