"""What `setup` does: the engine, the local images and the sample tasks. Doing it again costs little."""

from collections.abc import Callable
from functools import partial

from django.conf import settings

from apps.jobs.progress import Progress
from apps.sandboxes import helper_image, local_images
from apps.sandboxes.engine import private
from apps.sandboxes.errors import NoEngine, SandboxError
from apps.tasks import samples


def prepare(progress: Progress) -> list[str]:
    """Return what keeps sandboxes from working. The samples are imported whatever that is."""
    problems = [] if settings.MIMO_TEAM else _prepare_sandboxes(progress)  # a team's workers see to theirs
    samples.import_samples(progress)
    return problems


def _prepare_sandboxes(progress: Progress) -> list[str]:
    try:
        private.ensure_running(progress, create=True)
    except SandboxError as error:
        return [str(error)]
    return build_images(progress)


def build_images(progress: Progress) -> list[str]:
    """Those that the engine lacks. Returns what went wrong."""
    try:
        local_images.ensure_base(progress)
    except SandboxError as error:
        return [str(error)]
    problems: list[str] = []
    builds: list[Callable[[Progress], None]] = [helper_image.ensure]
    builds += [partial(local_images.ensure_built, tag, context) for tag, context in samples.images().items()]
    for ensure in builds:
        try:
            ensure(progress)
        except NoEngine as error:
            return [*problems, str(error)]
        except SandboxError as error:
            problems.append(str(error))
    return problems
