"""The images that the console makes itself: a Debian base, and those built on it for the sample tasks."""

import hashlib
import io
import shutil
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from apps.jobs.progress import Progress, silent
from apps.sandboxes.engine import build
from apps.sandboxes.engine.pull import pull
from apps.sandboxes.errors import NoEngine, SandboxError

# Engines and caches keep the base by this name, so a change to its contents needs a new number.
BASE = "mimo-console/base:1"
PACKAGES = ["python3", "python-is-python3", "python3-pytest", "git", "less", "nano", "vim-tiny", "procps"]
ENVIRONMENT = ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8"]
CONTEXT_LABEL = "mimo-console.context"

BASE_DOCKERFILE = """\
FROM {debian}
ENV {environment}
RUN apt-get update \\
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends {packages} \\
 && rm -rf /var/lib/apt/lists/*
CMD ["bash"]
"""


def ensure_base(progress: Progress = silent) -> None:
    """Take the base from the cache, or build it on Debian's own image, or failing that bootstrap it."""
    if build.describe(BASE):
        return
    with _turn(BASE, progress):
        if build.describe(BASE):
            return
        archive = settings.MIMO_CACHE_DIR / f"{_file_name(BASE)}.tar"
        if archive.exists() and _is_whole(archive):
            _load(archive, progress)
            return
        try:
            _build_on_debian(progress)
        except NoEngine:
            raise
        except SandboxError as error:
            if not shutil.which("mmdebstrap"):
                raise SandboxError(
                    f"{error} Without a registry, install mmdebstrap and run `mimo-console setup` again."
                ) from error
            _bootstrap(archive, progress)
            _load(archive, progress)


def ensure_built(tag: str, context: Path, progress: Progress = silent) -> None:
    """Build a folder's Dockerfile on the base, with no network, if either has changed since last time."""
    if is_current(tag, context):
        return
    ensure_base(progress)
    with _turn(tag, progress):
        if not is_current(tag, context):
            packed = _pack(context)
            build.build(tag, io.BytesIO(packed), progress, labels={CONTEXT_LABEL: _fingerprint(packed)})


def is_current(tag: str, context: Path) -> bool:
    image = build.describe(tag)
    labels = (image and image["Config"].get("Labels")) or {}
    return labels.get(CONTEXT_LABEL) == _fingerprint(_pack(context))


def _fingerprint(packed: bytes) -> str:
    base = build.describe(BASE)
    return hashlib.sha256(packed + (base["Id"] if base else "").encode()).hexdigest()


def _pack(context: Path) -> bytes:
    """The same bytes from a checkout and from a wheel, which keeps no modes or times and gains bytecode."""
    paths = {path.relative_to(context).as_posix(): path for path in context.rglob("*")}
    return _tar(
        {
            name: path.read_bytes()
            for name, path in paths.items()
            if path.is_file() and "__pycache__" not in name.split("/")
        }
    )


def _tar(files: dict[str, bytes]) -> bytes:
    """A file is executable if it starts with `#!`."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755 if data.startswith(b"#!") else 0o644
            entry.mtime = 1_700_000_000  # Zip tools refuse the default, which is in 1970.
            tar.addfile(entry, io.BytesIO(data))
    return packed.getvalue()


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


def _build_on_debian(progress: Progress) -> None:
    debian = settings.MIMO_BASE_IMAGE
    if not debian:
        raise SandboxError("MIMO_BASE_IMAGE is empty, so the base image is not pulled.")
    if not build.describe(debian):
        pull(debian, progress)
    dockerfile = BASE_DOCKERFILE.format(
        debian=debian, environment=" ".join(ENVIRONMENT), packages=" ".join(PACKAGES)
    )
    context = io.BytesIO(_tar({"Dockerfile": dockerfile.encode()}))
    build.build(BASE, context, progress, labels={}, network=True)


def _bootstrap(archive: Path, progress: Progress) -> None:
    progress("Making the base image from Debian's packages (a minute or two, once)")
    with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
        root, draft = Path(folder, "root.tar"), Path(folder, "image.tar")
        options = ["--variant=apt", "--architectures=amd64", f"--include={','.join(PACKAGES)}"]
        result = subprocess.run(
            ["mmdebstrap", *options, "bookworm", root],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        if result.returncode:
            raise SandboxError(
                "The base image could neither be pulled nor made from Debian's packages. "
                "Check the network and run `mimo-console setup` again. "
                f"mmdebstrap said:\n{result.stderr[-1500:]}"
            )
        build.write_archive(root, BASE, ENVIRONMENT, draft)
        draft.replace(archive)


def _is_whole(archive: Path) -> bool:
    with suppress(tarfile.TarError), tarfile.open(archive) as tar:
        return "layer.tar" in tar.getnames()
    return False


def _load(archive: Path, progress: Progress) -> None:
    progress("Loading the base image")
    build.load_archive(archive)
