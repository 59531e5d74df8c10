from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.access import signed_in
from apps.examples.starting import start_for
from apps.home import engineering, leading, reviewing, solving

NO_TASKS = "There are no tasks yet. A lead imports them."
NO_REVIEW = "Nothing waits for your vote. Verdicts come from knowledge-work and music submissions."


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    sections = [("Solve", list(solving.steps(user)), NO_TASKS)]
    if user.may_reveal:
        sections.append(("Review verdicts", list(reviewing.steps(user)), NO_REVIEW))
    if user.is_lead:
        sections.append(("Run the team", list(leading.steps(user)), ""))
        sections.append(("Check the graders", list(engineering.steps(user)), ""))
    return render(request, "home.html", {"sections": sections, "examples": start_for(user)})
