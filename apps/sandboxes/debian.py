"""Making a Debian base image: on the one that a registry has, or else from packages."""

import io
import tempfile
from dataclasses import dataclass
from pathlib import Path

from django.conf import settings

from apps.jobs.progress import Progress
from apps.sandboxes.engine import build
from apps.sandboxes.engine.pull import pull
from apps.sandboxes.engine.tars import build_context
from apps.sandboxes.errors import SandboxError
from apps.sandboxes.programs import download_with


@dataclass(frozen=True)
class Debian:
    release: str
    packages: list[str]
    setting: str  # names the image to pull
    bootstrap: list[str]  # options for mmdebstrap


ENVIRONMENT = ["PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "LANG=C.UTF-8"]
BASE_DOCKERFILE = """\
FROM {debian}
ENV {environment}
RUN apt-get update \\
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends {packages} \\
 && rm -rf /var/lib/apt/lists/*
CMD ["bash"]
"""


def build_on_pulled(tag: str, base: Debian, progress: Progress) -> None:
    debian = getattr(settings, base.setting)
    if not debian:
        raise SandboxError(f"{base.setting} is empty, so the base image is not pulled.")
    if not build.describe(debian):
        pull(debian, progress)
    dockerfile = BASE_DOCKERFILE.format(
        debian=debian, environment=" ".join(ENVIRONMENT), packages=" ".join(base.packages)
    )
    context = io.BytesIO(build_context({"Dockerfile": dockerfile.encode()}))
    build.build(tag, context, progress, labels={}, network=True)


def bootstrap(tag: str, base: Debian, archive: Path, progress: Progress) -> None:
    progress(f"Making {tag} from Debian's packages (a minute or two, once)")
    with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
        root, draft = Path(folder, "root.tar"), Path(folder, "image.tar")
        options = [*base.bootstrap, "--architectures=amd64", f"--include={','.join(base.packages)}"]
        failure = "The base image could neither be pulled nor made from Debian's packages."
        download_with("mmdebstrap", ["mmdebstrap", *options, base.release, root], failure)
        build.write_archive(root, tag, ENVIRONMENT, draft)
        draft.replace(archive)
