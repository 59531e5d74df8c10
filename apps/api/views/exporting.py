from collections.abc import AsyncIterator, Iterator

from asgiref.sync import sync_to_async
from django import forms
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods

from apps.accounts.access import require_lead
from apps.api.exporting import downloads
from apps.api.exporting.formats import FORMATS
from apps.api.exporting.tables import TABLES, Selection
from apps.grading.models import Origin
from apps.reviews.models import Batch
from apps.tasks.models import Family


class ExportForm(forms.Form):
    kind = forms.ChoiceField(choices={name: name for name in TABLES}, initial="episodes")
    format = forms.ChoiceField(choices={name: each.label for name, each in FORMATS.items()})
    batch = forms.ModelChoiceField(Batch.objects.order_by("-pk"), required=False, empty_label="Any, or none")
    family = forms.ChoiceField(choices=[("", "All"), *Family.choices], required=False)
    origin = forms.ChoiceField(choices=[("", "All"), *Origin.choices], required=False)


@require_http_methods(["GET", "HEAD", "POST"])
def export(request: HttpRequest) -> HttpResponseBase:
    lead = require_lead(request)
    form = ExportForm(request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        kind, suffix = form.cleaned_data["kind"], form.cleaned_data["format"]
        selection = Selection(*(form.cleaned_data[name] for name in ("batch", "family", "origin")))
        blocks = FORMATS[suffix].write(TABLES[kind].columns, downloads.slices_for(lead, kind, selection))
        name = f"{kind}-{timezone.now():%Y-%m-%d-%H%M}.{suffix}"
        headers = {"Content-Disposition": content_disposition_header(True, name)}
        return StreamingHttpResponse(_streamed(blocks), FORMATS[suffix].content_type, headers=headers)
    at_stake = lead.episodes.filter(ended_at=None, exposed=False).count()
    context = {"form": form, "tables": TABLES, "at_stake": at_stake}
    return render(request, "api/export.html", context, status=400 if form.errors else 200)


async def _streamed(blocks: Iterator[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django reads a plain iterator whole before it sends anything."""
    while (block := await sync_to_async(lambda: next(blocks, None))()) is not None:
        yield block
