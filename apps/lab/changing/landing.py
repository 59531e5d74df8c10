from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.lab.access import lab_view


@lab_view
def page(request: HttpRequest, **route: object) -> HttpResponse:
    return render(request, "lab/page.html")
