from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.lab.access import lab_view


@lab_view
def home(request: HttpRequest) -> HttpResponse:
    return render(request, "lab/health/home.html")
