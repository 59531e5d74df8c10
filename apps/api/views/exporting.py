from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from apps.accounts.access import require_lead
from apps.api.exporting import downloads
from apps.api.exporting.formats import FORMATS
from apps.api.exporting.tables import TABLES, Selection
from apps.api.trajectories.exporting import files as trajectories
from apps.grading.models import Origin
from apps.paths import attachment
from apps.reviews.models import Batch
from apps.tasks.models import Family

KINDS = {name: table.about for name, table in TABLES.items()} | {trajectories.KIND: trajectories.ABOUT}
LABELS = {name: each.label for name, each in FORMATS.items()} | {"zip": "Zip (trajectories)"}
CONTENT_TYPES = {name: each.content_type for name, each in FORMATS.items()} | {"zip": "application/zip"}


class ExportForm(forms.Form):
    kind = forms.ChoiceField(choices={name: name for name in KINDS}, initial="episodes")
    format = forms.ChoiceField(choices=LABELS)
    batch = forms.ModelChoiceField(Batch.objects.order_by("-pk"), required=False, empty_label="Any, or none")
    family = forms.ChoiceField(choices=[("", "All"), *Family.choices], required=False)
    origin = forms.ChoiceField(choices=[("", "All but examples"), *Origin.choices], required=False)

    def clean(self) -> dict[str, Any]:
        kind, suffix = self.cleaned_data.get("kind"), self.cleaned_data.get("format")
        if kind == trajectories.KIND and suffix and suffix not in trajectories.FORMATS:
            self.add_error("format", "Trajectories are not a table. Choose JSON Lines or Zip.")
        elif kind in TABLES and suffix and suffix not in FORMATS:
            self.add_error("format", "Zip is for trajectories. Choose another format.")
        return self.cleaned_data


@require_http_methods(["GET", "HEAD", "POST"])
def export(request: HttpRequest) -> HttpResponseBase:
    lead = require_lead(request)
    form = ExportForm(request.POST if request.method == "POST" else None, initial=request.GET.dict())
    if form.is_valid():
        kind, suffix = form.cleaned_data["kind"], form.cleaned_data["format"]
        selection = Selection(*(form.cleaned_data[name] for name in ("batch", "family", "origin")))
        if kind == trajectories.KIND:
            blocks = downloads.trajectories_for(lead, suffix, selection)
        else:
            blocks = FORMATS[suffix].write(TABLES[kind].columns, downloads.slices_for(lead, kind, selection))
        name = f"{kind}-{timezone.now():%Y-%m-%d-%H%M}.{suffix}"
        headers = attachment(name)
        return StreamingHttpResponse(blocks, CONTENT_TYPES[suffix], headers=headers)
    at_stake = lead.episodes.filter(ended_at=None, exposed=False).count()
    context = {"form": form, "kinds": KINDS, "at_stake": at_stake}
    return render(request, "api/export.html", context, status=400 if form.errors else 200)
