"""An annotator's next steps. None of them shows a score."""

from collections.abc import Iterator
from itertools import islice

from django.urls import reverse

from apps.accounts.models import User
from apps.episodes import assessing
from apps.episodes.models import Episode
from apps.home.steps import SHOWN, Step
from apps.plurals import counted
from apps.reviews.batches import offering
from apps.reviews.models import Batch
from apps.tasks.models import Task

BATCHES_TRIED = 20  # each takes a query


def steps(user: User) -> Iterator[Step]:
    for episode in assessing.awaited_from(user).select_related("task")[:SHOWN]:
        yield _about(episode, "Submitted. Two questions come before your score.", "Answer")
    unfinished = user.episodes.filter(ended_at=None).select_related("task").order_by("-active_at")
    for episode in unfinished[:SHOWN]:
        yield _about(
            episode, f"{episode.task.get_family_display()} · {episode.get_state_display()}", "Continue"
        )
    if (more := unfinished.count() - SHOWN) > 0:
        title = counted(more, "more open episode")
        yield Step(title, "Your work in them is kept.", "See them", reverse("episodes:list"))
    yield from islice(_batches(user), SHOWN)
    if Task.objects.exists():
        detail = (
            "Code, terminal, knowledge work or music. Solve it, and get the reward that training would pay."
        )
        yield Step("Choose a task", detail, "Browse", reverse("tasks:list"))


def _about(episode: Episode, detail: str, action: str) -> Step:
    task = episode.task
    return Step(task.title, detail, action, episode.get_absolute_url(), language=task.language)


def _batches(user: User) -> Iterator[Step]:
    """Not those in which an episode is open, since Next would only lead back to it."""
    begun = user.claims.filter(released_at=None, episode__isnull=False, episode__ended_at=None)
    batches = Batch.objects.filter(closed_at=None).exclude(pk__in=begun.values("entry__batch"))
    for batch in batches.order_by("-pk")[:BATCHES_TRIED]:
        if free := offering.tally(batch, user).get(offering.FREE):
            detail = f"A batch with {counted(free, 'task')} left for you."
            url = reverse("batches:next", args=[batch.pk])
            yield Step(batch.name, detail, "Next task", url, posts=True, page=batch.get_absolute_url())
