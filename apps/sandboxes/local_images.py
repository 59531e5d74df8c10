"""The images that the console makes itself: two Debian bases, and those built on them."""

import hashlib
import io
import re
import shutil
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from apps.jobs.progress import Progress, silent
from apps.sandboxes.debian import Debian, bootstrap, build_on_pulled
from apps.sandboxes.engine import build
from apps.sandboxes.engine.tars import build_context
from apps.sandboxes.errors import NoEngine, SandboxError

# Engines and caches keep a base by its name, so a change to its contents needs a new number.
BASE = "mimo-console/base:1"
HELPER_BASE = "mimo-console/helper-base:1"
EVERYDAY = ["python3", "python-is-python3", "less", "nano", "vim-tiny", "procps"]
NO_MANUALS = [f"--dpkgopt=path-exclude=/usr/share/{name}/*" for name in ("doc", "info", "locale", "man")]
BASES = {
    BASE: Debian("bookworm", [*EVERYDAY, "python3-pytest", "git"], "MIMO_BASE_IMAGE", ["--variant=apt"]),
    # PyMuPDF's wheel needs the C++ library.
    HELPER_BASE: Debian(
        "trixie", [*EVERYDAY, "libstdc++6"], "MIMO_HELPER_BASE_IMAGE", ["--variant=essential", *NO_MANUALS]
    ),
}
CONTEXT_LABEL = "mimo-console.context"


def ensure_base(progress: Progress = silent, tag: str = BASE) -> None:
    """Take a base from the cache, or build it on Debian's own image, or failing that bootstrap it."""
    if build.describe(tag):
        return
    with _turn(tag, progress):
        if build.describe(tag):
            return
        archive = settings.MIMO_CACHE_DIR / f"{_file_name(tag)}.tar"
        if archive.exists() and _is_whole(archive):
            _load(archive, progress)
            return
        try:
            build_on_pulled(tag, BASES[tag], progress)
        except NoEngine:
            raise
        except SandboxError as error:
            if not shutil.which("mmdebstrap"):
                raise SandboxError(
                    f"{error} Without a registry, install mmdebstrap and run `mimo-console setup` again."
                ) from error
            bootstrap(tag, BASES[tag], archive, progress)
            _load(archive, progress)


def ensure_built(
    tag: str, context: Path, progress: Progress = silent, *, fetched: Callable[[], dict[str, bytes]] = dict
) -> None:
    """Build a folder's Dockerfile, with no network, if the folder or its parent image has changed.

    `fetched` gives further files for the build, which must follow from what the folder holds.
    """
    if is_current(tag, context):
        return
    if (parent := _parent(context)) in BASES:
        ensure_base(progress, parent)
    with _turn(tag, progress):
        if not is_current(tag, context):
            labels = {CONTEXT_LABEL: _fingerprint(context)}
            build.build(
                tag, io.BytesIO(build_context(files_in(context) | fetched())), progress, labels=labels
            )


def is_current(tag: str, context: Path) -> bool:
    image = build.describe(tag)
    labels = (image and image["Config"].get("Labels")) or {}
    return labels.get(CONTEXT_LABEL) == _fingerprint(context)


def files_in(folder: Path) -> dict[str, bytes]:
    """The same from a checkout and from a wheel, which keeps no modes or times and gains bytecode."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if path.is_file() and "__pycache__" not in name.split("/")
    }


def _parent(context: Path) -> str:
    found = re.search(r"^FROM\s+(\S+)", (context / "Dockerfile").read_text(encoding="utf-8"), re.MULTILINE)
    return found[1] if found else BASE


def _fingerprint(context: Path) -> str:
    parent = build.describe(_parent(context))
    return hashlib.sha256(
        build_context(files_in(context)) + (parent["Id"] if parent else "").encode()
    ).hexdigest()


def _file_name(tag: str) -> str:
    return tag.replace("/", "-").replace(":", "-")


@contextmanager
def _turn(tag: str, progress: Progress) -> Iterator[None]:
    """One builder at a time for a tag, so that all who want it get the same image."""
    settings.MIMO_CACHE_DIR.mkdir(parents=True, exist_ok=True)
    lock = FileLock(settings.MIMO_CACHE_DIR / f"{_file_name(tag)}.lock")
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.5)
        except Timeout:
            progress(f"Waiting for another build of {tag}")
    try:
        yield
    finally:
        lock.release()


def _is_whole(archive: Path) -> bool:
    with suppress(tarfile.TarError), tarfile.open(archive) as tar:
        return "layer.tar" in tar.getnames()
    return False


def _load(archive: Path, progress: Progress) -> None:
    progress("Loading the base image")
    build.load_archive(archive)
