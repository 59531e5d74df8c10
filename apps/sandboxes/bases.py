"""The tasks' own images."""

from django.utils import timezone

from apps.jobs.progress import Progress
from apps.sandboxes import names, stored_bases
from apps.sandboxes.engine import images
from apps.sandboxes.engine.connection import current
from apps.sandboxes.engine.pull import pull
from apps.sandboxes.errors import LostBase, NoEngine, SandboxError
from apps.sandboxes.models import BaseImage

LOCAL_PREFIX = "mimo-console/"


def obtain(reference: str, progress: Progress) -> BaseImage:
    """The image that a task names, pulled only if the engine lacks it."""
    image = images.find(reference)
    pulled = image is None
    if pulled:
        if reference.startswith(LOCAL_PREFIX):
            raise SandboxError(f"The image {reference} is not built yet. Run `mimo-console setup`.")
        pull(reference, progress)
        image = images.find(reference)
    if image is None:
        raise SandboxError(f"The image {reference} was pulled, but something removed it. Try again.")
    now = timezone.now()
    facts = {
        "reference": reference,
        "layers": image.layers,
        "repo_digest": "" if reference.startswith(LOCAL_PREFIX) else image.repo_digest(reference),
    }
    base, _ = BaseImage.objects.update_or_create(
        engine=current(),
        digest=image.id,
        defaults={"used_at": now, **({"pulled": True} if pulled else {})},
        create_defaults={"used_at": now, "pulled": pulled, **facts},
    )
    if (tag := pin(base)) not in image.tags:
        images.tag(base.digest, tag)
    return base


def find(base: BaseImage) -> images.Image | None:
    """Docker's two image stores give one image different ids. In the other store, our tag names it."""
    return images.find(base.digest) or images.find(pin(base))


def require(base: BaseImage, progress: Progress) -> images.Image:
    """Make sure that the engine has this very image. Whatever its tag names today will not do."""
    if image := find(base):
        return image
    cause = ""
    if stored_bases.is_stored(base):
        progress("Loading the base image from the console's files")
        stored_bases.load(base, pin(base))
        image = find(base)
    elif base.repo_digest:
        try:
            pull(base.repo_digest, progress)
            image = images.find(base.repo_digest)
        except NoEngine:
            raise
        except SandboxError as error:
            cause = f" Pulling it again failed: {error}"
    if image is None:
        raise LostBase(f"The base image {base} is no longer in the engine. Load it there again.{cause}")
    images.tag(image.id, pin(base))
    facts = {name: getattr(base, name) for name in ("reference", "layers", "repo_digest")}
    BaseImage.objects.get_or_create(
        engine=current(), digest=base.digest, defaults={**facts, "pulled": True, "used_at": timezone.now()}
    )
    return image


def pin(base: BaseImage) -> str:
    """A tag of our own, which keeps the image from being pruned when its first tag moves on."""
    return names.tag("base", base.digest.removeprefix("sha256:")[:32])
