"""The image that serves a task's systems and runs its rule checks, whatever the task's own image holds."""

import hashlib
import sys
import tempfile
from pathlib import Path

from django.conf import settings

from apps.jobs.progress import Progress, silent
from apps.sandboxes import local_images
from apps.sandboxes.programs import download_with

TAG = "mimo-console/helper:1"
FOLDER = settings.ASSETS_DIR / "data/helper"
CONTEXT = FOLDER / "image"
REQUIREMENTS = CONTEXT / "requirements.txt"

# The Python and the C library of Debian 13. pip takes no older platform than those it is given.
TARGET = [
    "--python-version=3.13",
    "--implementation=cp",
    "--platform=manylinux2014_x86_64",
    *(f"--platform=manylinux_2_{minor}_x86_64" for minor in range(17, 42)),
]
UNUSED = ("bin/", "pymupdf/mupdf-devel/")  # launchers for this machine's Python, and C headers


def ensure(progress: Progress = silent) -> None:
    local_images.ensure_built(TAG, CONTEXT, progress, fetched=lambda: _packages(progress))


def is_current() -> bool:
    return local_images.is_current(TAG, CONTEXT)


def _packages(progress: Progress) -> dict[str, bytes]:
    version = hashlib.sha256(REQUIREMENTS.read_bytes() + " ".join(TARGET).encode()).hexdigest()[:16]
    folder = settings.MIMO_CACHE_DIR / f"helper-packages-{version}"
    if not folder.exists():
        progress("Downloading the helper image's Python packages (once)")
        with tempfile.TemporaryDirectory(dir=folder.parent) as draft:
            _install(Path(draft, "packages"))
            Path(draft, "packages").replace(folder)
    files = local_images.files_in(folder)
    return {f"packages/{name}": data for name, data in files.items() if not name.startswith(UNUSED)}


def _install(folder: Path) -> None:
    options = ["--only-binary=:all:", "--no-deps", "--no-compile", "--no-user", "--quiet", *TARGET]
    download_with(
        "pip",
        [sys.executable, "-m", "pip", "install", *options, "--target", folder, "--requirement", REQUIREMENTS],
        f"The Python packages of {TAG} could not be downloaded.",
    )
