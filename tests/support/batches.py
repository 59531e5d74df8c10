"""Batches of music tasks, which need no container."""

from apps.episodes import assessing, headless, lifecycle
from apps.reviews.models import Batch
from tests.support.answers import TUNE, music_task


def tunes(count):
    return [music_task(f"gK-{number}") for number in range(count)]


def make_batch(lead, tasks, **terms):
    batch = Batch.objects.create(**{"name": "Baselines", "attempts": 1, "author": lead, **terms})
    for task in tasks:
        batch.entries.create(task=task)
    return batch


def finish(episode, answer=TUNE, assess=True):
    lifecycle.mark_present(episode)
    headless.hand_in(episode, answer)
    episode.refresh_from_db()
    if assess and episode.withholds_score:
        assessing.assess(episode, 3, "yes")
