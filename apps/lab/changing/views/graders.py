from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from apps.accounts.access import signed_in
from apps.families import FAMILIES
from apps.grading import versions
from apps.grading.models import GraderVersion, VersionPromotion
from apps.lab.access import lab_view
from apps.lab.changing import baselines, options, promoting
from apps.lab.changing.merging import merged
from apps.lab.changing.typed import NoteForm
from apps.lab.changing.views.editing import LISTED, SAVED
from apps.tasks.models import Family


@lab_view
@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    families = [each for each in Family if FAMILIES[each].options()]
    family = next((each for each in families if each == request.GET.get("family")), Family.GENERAL)
    context = {
        "families": families,
        "family": family,
        "default": versions.default(family),
        "upstream": versions.upstream(family),
        "in_force": versions.current(family),
        "earlier": promoting.earlier_version(family),
    }
    saved = GraderVersion.objects.filter(family=family).select_related("author").order_by("-number")
    promotions = VersionPromotion.objects.filter(family=family).select_related("author", "version")
    page = Paginator(saved.prefetch_related("promotions"), LISTED).get_page(request.GET.get("page"))
    lists = {"page": page, "promotions": promotions.order_by("-pk")[:LISTED]}
    return render(request, "lab/changing/graders.html", context | lists)


@lab_view
@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(GraderVersion, pk=pk)
    in_force, default = versions.current(version.family), versions.default(version.family)
    others = {"predecessor": version.parent or default, "in-force": in_force, "default": default}
    against = asked if (asked := request.GET.get("against", "")) in others else "predecessor"
    context = {
        "version": version,
        "in_force": in_force,
        "default": default,
        "earlier": promoting.earlier_version(version.family),
        "baseline": others[against],
        "baselines": baselines.distinct(version, others),
        "differences": options.differences(others[against], version),
        "described": options.described(version),
        "unasked": options.unasked(version),
        "is_overtaken": _is_overtaken(version, in_force),
        "promotions": version.promotions.select_related("author"),
        "saved": request.session.pop(SAVED, ""),
    }
    return render(request, "lab/changing/version.html", context)


@lab_view
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    """With `carry`, that draft's own edits are laid over this version."""
    parent = start = get_object_or_404(GraderVersion, pk=pk)
    address, carried = request.path, None
    if key := request.GET.get("carry"):
        if not key.isdecimal():
            raise Http404
        carried = get_object_or_404(GraderVersion, pk=key, family=parent.family, parent__isnull=False)
        together = merged(*map(options.whole, (_footing(carried), carried, parent)))
        start = GraderVersion(family=parent.family, options=together)
        address += f"?carry={carried.pk}"
    data = request.POST if request.method == "POST" else None
    form, note = options.OptionsForm(start, data), NoteForm(data)
    if form.is_valid() and note.is_valid():
        if form.options == options.whole(parent):
            messages.info(request, "Nothing was changed, so no draft was saved.")
            return redirect(address)
        author, words = signed_in(request), note.cleaned_data["note"]
        last = GraderVersion.objects.filter(parent=parent, author=author, note=words).order_by("pk").last()
        if not last or last.options != form.options:  # or the form was sent twice
            last = versions.draft(parent.family, form.options, author, words, parent)
        request.session[SAVED] = address
        return redirect("lab:version", last.pk)
    context = {"version": parent, "carried": carried, "form": form, "note": note, "address": address}
    return render(request, "lab/changing/edit_version.html", context, status=200 if data is None else 400)


@lab_view
@require_http_methods(["GET", "HEAD", "POST"])
def promote(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(GraderVersion, pk=pk)
    note, overtaken = NoteForm(request.POST if request.method == "POST" else None), False
    if note.is_valid():
        try:
            promoting.promote_version(
                version, signed_in(request), note.cleaned_data["note"], request.POST.get("seen")
            )
        except promoting.Overtaken:
            overtaken = True
        else:
            messages.success(request, f"Version {version.number} is in force. New grades use it.")
            return redirect("lab:version", version.pk)
    in_force = versions.current(version.family)
    context = {
        "version": version,
        "in_force": in_force,
        "default": versions.default(version.family),
        "seen": promoting.mark_of(in_force),
        "note": note,
        "overtaken": overtaken,
        "is_return": promoting.was_in_force(version),
        "is_overtaken": _is_overtaken(version, in_force),
        "unasked": options.unasked(version),
        "differences": options.differences(in_force, version),
        "follows": promoting.of_version(version),
    }
    status = 409 if overtaken else 400 if note.errors else 200
    return render(request, "lab/changing/promote_version.html", context, status=status)


def _footing(version: GraderVersion) -> GraderVersion:
    """The nearest of its forebears that has been in force, or else the first of them."""
    forebear = version.parent or version
    while forebear.parent and not forebear.promotions.exists():
        forebear = forebear.parent
    return forebear


def _is_overtaken(version: GraderVersion, in_force: GraderVersion) -> bool:
    return bool(version.parent) and not version.promotions.exists() and _footing(version) != in_force
