"""Downloading the four files that hold the tasks. The whole repository is many gigabytes."""

import threading
from pathlib import Path
from typing import Any

from django.conf import settings
from huggingface_hub import HfApi, constants, errors
from huggingface_hub.utils import httpx
from huggingface_hub.utils.tqdm import tqdm

from apps.jobs.errors import Failure
from apps.jobs.progress import Progress, silent
from apps.tasks.importing import mapping
from apps.tasks.importing.layout import REPOSITORY
from apps.tasks.importing.run import import_paths
from apps.tasks.models import Import

FILES = (mapping.FILE_NAME, "music.parquet", "general/train.parquet", "code.parquet")
TIMEOUT_SECONDS = 30
BY_HAND = "Try again, or download the files another way and import their folder."


def import_hub(revision: str = "main", progress: Progress = silent) -> Import:
    """A branch or tag is resolved once, so that all the files come from one commit."""
    api = HfApi()
    try:
        progress("Asking the Hub for the revision")
        commit = api.dataset_info(REPOSITORY, revision=revision, expand=["sha"], timeout=TIMEOUT_SECONDS).sha
        if not commit:
            raise Failure(f"{_hub()} named no commit for {revision!r}. {BY_HAND}")
        paths = [_download(api, name, commit, progress) for name in FILES]
    except errors.RevisionNotFoundError:
        raise Failure(f"{REPOSITORY} has no revision {revision!r}. Give a branch, tag or commit.") from None
    except errors.RepositoryNotFoundError:
        raise Failure(f"{_hub()} does not offer {REPOSITORY}. Check HF_ENDPOINT and HF_TOKEN.") from None
    except errors.OfflineModeIsEnabled:
        raise Failure("HF_HUB_OFFLINE is set. Unset it, or import a folder.") from None
    except errors.HfHubHTTPError as error:
        raise Failure(f"{_hub()} answered with error {error.response.status_code}. {BY_HAND}") from None
    except (httpx.HTTPError, errors.LocalEntryNotFoundError):
        raise Failure(f"{_hub()} cannot be reached, or broke off. {BY_HAND}") from None
    except (OSError, ValueError, errors.XetDownloadError) as error:
        raise Failure(f"The download from {_hub()} failed ({error}). {BY_HAND}") from None
    return import_paths([paths[0].parent], progress, hub_revision=commit)


def _hub() -> str:
    return f"The Hub at {httpx.URL(constants.ENDPOINT).netloc.decode()}"


def _download(api: HfApi, name: str, commit: str, progress: Progress) -> Path:
    label = f"Downloading {name}"
    caller = threading.current_thread()

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            # Xet storage reports from threads of its own, which cannot be cancelled from here.
            if threading.current_thread() is caller:
                progress(label, int(self.n), self.total, "bytes")

    progress(label)
    cache = settings.MIMO_HOME / "hub"
    try:
        return Path(
            api.hf_hub_download(
                REPOSITORY, name, repo_type="dataset", revision=commit, cache_dir=cache, tqdm_class=Bar
            )
        )
    except errors.RemoteEntryNotFoundError:
        raise Failure(f"Revision {commit[:8]} of {REPOSITORY} has no {name}. Give another one.") from None
