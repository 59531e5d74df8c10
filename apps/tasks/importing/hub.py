"""Downloading the four files that hold the tasks. The whole repository is many gigabytes."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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
TOKEN = "Check HF_TOKEN, or the token that `hf auth login` saved."
REMEDIES = {
    401: TOKEN,
    403: TOKEN,
    429: "That is its rate limit. Try again in five minutes, or set HF_TOKEN for a higher limit.",
}


class HubFailure(Failure):
    """The Hub gave no usable answer. Asking it for something else would go the same way."""


def import_hub(revision: str = "main", progress: Progress = silent) -> Import:
    """A branch or tag is resolved once, so that all the files come from one commit."""
    with explained(revision):
        progress("Asking the Hub for the revision")
        commit = resolve(revision)
        paths = [fetch(name, commit, progress) for name in FILES]
    return import_paths([paths[0].parent], progress, hub_revision=commit)


def resolve(revision: str, timeout: float = TIMEOUT_SECONDS) -> str:
    commit = HfApi().dataset_info(REPOSITORY, revision=revision, expand=["sha"], timeout=timeout).sha
    if not commit:
        raise HubFailure(f"{_hub()} named no commit for {revision!r}. {BY_HAND}")
    return commit


@contextmanager
def explained(revision: str) -> Iterator[None]:
    try:
        yield
    except errors.RevisionNotFoundError:
        raise HubFailure(
            f"{REPOSITORY} has no revision {revision!r}. Import a branch, tag or commit that it has."
        ) from None
    except errors.GatedRepoError:
        raise HubFailure(
            f"{REPOSITORY} is gated. Accept its terms on the Hub, and set HF_TOKEN to that account's token."
        ) from None
    except errors.RepositoryNotFoundError:
        raise HubFailure(f"{_hub()} does not offer {REPOSITORY}. Check HF_ENDPOINT and HF_TOKEN.") from None
    except errors.OfflineModeIsEnabled:
        raise HubFailure("HF_HUB_OFFLINE is set. Unset it, or import a folder.") from None
    except errors.HfHubHTTPError as error:
        raise _refusal(error) from None
    except (httpx.HTTPError, errors.LocalEntryNotFoundError) as error:
        # The client reports most refusals of a file as that file's absence from its cache.
        if isinstance(error.__cause__, errors.HfHubHTTPError):
            raise _refusal(error.__cause__) from None
        raise HubFailure(f"{_hub()} cannot be reached, or broke off. {BY_HAND}") from None
    except (OSError, ValueError, ImportError) as error:  # The last is for a SOCKS proxy, and names a package.
        raise HubFailure(f"The download from {_hub()} failed ({error}). {BY_HAND}") from None


def _refusal(error: errors.HfHubHTTPError) -> HubFailure:
    status = error.response.status_code
    return HubFailure(f"{_hub()} answered with error {status}. {REMEDIES.get(status, BY_HAND)}")


def download(name: str, commit: str, cache: Path, report: Callable[[int, int | None], None]) -> Path:
    """`report` is given the bytes so far, and the size of the file."""
    caller = threading.current_thread()

    class Bar(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **{**options, "disable": True})

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            # Xet storage reports from threads of its own, which cannot be cancelled from here.
            if threading.current_thread() is caller:
                report(int(self.n), self.total)

    try:
        return Path(
            HfApi().hf_hub_download(
                REPOSITORY, name, repo_type="dataset", revision=commit, cache_dir=cache, tqdm_class=Bar
            )
        )
    except errors.RemoteEntryNotFoundError:
        raise Failure(f"Revision {commit[:8]} of {REPOSITORY} has no {name}. Import another one.") from None
    except RuntimeError as error:  # Xet storage has no error class of its own.
        raise HubFailure(
            f"The download of {name} failed ({error}). Try again, or set HF_HUB_DISABLE_XET=1."
        ) from None


def fetch(name: str, commit: str, progress: Progress) -> Path:
    label = f"Downloading {name}"
    progress(label)
    return download(
        name, commit, settings.MIMO_HOME / "hub", lambda done, size: progress(label, done, size, "bytes")
    )


def _hub() -> str:
    return f"The Hub at {httpx.URL(constants.ENDPOINT).netloc.decode()}"
