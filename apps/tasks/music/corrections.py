from apps.tasks import amendments
from apps.tasks.models import TaskRevision
from apps.tasks.music.constraints import Constraints
from apps.tasks.music.reading import constraints_of
from apps.tasks.specs import MusicSpec


def current(revision: TaskRevision) -> Constraints:
    assert isinstance(revision.spec, MusicSpec)
    return constraints_of(revision.spec, amendments.changes_in_force(revision))
