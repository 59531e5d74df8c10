"""A lead's next steps: what the installation and the team still lack."""

from collections.abc import Iterator

from django.urls import reverse

from apps.accounts.models import Invitation, User
from apps.grading.graders import endpoints
from apps.home.steps import Step
from apps.reviews.models import Batch
from apps.sandboxes.engine import connection
from apps.tasks.models import Task


def steps(user: User) -> Iterator[Step]:
    if problem := connection.problem():
        yield Step("Sandboxes cannot start", problem, "Operations", reverse("operations:overview"))
    if not Task.objects.filter(is_sample=False).exists():
        detail = "From the Hugging Face Hub, or from a folder on the server."
        yield Step("Import the dataset", detail, "Import", reverse("tasks:imports"))
    if endpoints.configured() is None:
        detail = (
            "Start the server with OPENAI_API_KEY, and OPENAI_BASE_URL for another endpoint. "
            "Until then, people's votes complete knowledge-work and music grades."
        )
        yield Step("Set a judge", detail, "", "")
    if not Invitation.objects.exists():
        detail = "Each annotator and reviewer joins by a link that you pass on."
        yield Step("Invite your team", detail, "Invite", reverse("accounts:people"))
    if not Batch.objects.filter(closed_at=None).exists():
        detail = "A batch hands out a set of tasks, each to as many people as you want."
        yield Step("Collect human baselines", detail, "New batch", reverse("batches:new"))
    if Batch.objects.exists():
        detail = "Rewards and times, by batch, task and person."
        yield Step("Follow the baselines", detail, "Dashboard", reverse("batches:baselines"))
