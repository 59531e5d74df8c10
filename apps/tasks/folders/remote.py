"""Downloading one task's folder from the Hub. Only that one is listed: the dataset has 41,000 files."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from django.conf import settings
from huggingface_hub import constants, errors
from huggingface_hub.utils import build_hf_headers, paginate
from pydantic import BaseModel

from apps.jobs.progress import Progress
from apps.tasks.folders import disk
from apps.tasks.importing import hub
from apps.tasks.importing.layout import REPOSITORY

PROBE_SECONDS = 10
LABEL = "Downloading the task's folder"


class Entry(BaseModel):
    type: str
    path: str
    size: int = 0
    oid: str = ""


@dataclass(frozen=True)
class Listing:
    commit: str
    files: dict[str, Entry]  # by their names in the folder

    @property
    def stamp(self) -> str:
        """The same in every revision that has the same files."""
        facts = sorted((name, entry.size, entry.oid) for name, entry in self.files.items())
        return hashlib.sha256(ascii(facts).encode()).hexdigest()


def survey(folder: str, commit: str, progress: Progress) -> Listing:
    progress("Asking the Hub for the task's folder")
    files: dict[str, Entry] = {}
    size = 0
    with hub.explained(commit):
        # This fails at once with no network, where a listing is retried for half a minute.
        hub.resolve(commit, PROBE_SECONDS)
        for entry in _entries(folder, commit):
            name = entry.path.removeprefix(f"{folder}/")
            if entry.type != "file" or name == entry.path or {"", ".", ".."} & set(name.split("/")):
                continue
            if not disk.is_litter(name):
                files[name] = entry
                size += entry.size
                disk.refuse_excess(len(files), size)
    if not files:
        raise disk.Unusable(f"is not in revision {commit[:8]} of {REPOSITORY}. Import another revision")
    return Listing(commit, files)


@contextmanager
def downloaded(
    listing: Listing, at_hand: dict[str, Path], key: str, progress: Progress
) -> Iterator[dict[str, Path]]:
    """Where each file is. Those that arrived are kept if the download stops, and removed after use."""
    cache = settings.MIMO_HOME / "hub" / "unfinished" / key
    files = {
        name: path
        for name, path in at_hand.items()
        if name in listing.files and path.stat().st_size == listing.files[name].size
    }
    wanted = {name: entry for name, entry in listing.files.items() if name not in files}
    done, total = 0, sum(entry.size for entry in wanted.values())

    def report(arrived: int, _size: int | None = None) -> None:
        progress(LABEL, min(done + arrived, total), total, "bytes")

    with hub.explained(listing.commit):
        for name, entry in wanted.items():
            report(0)
            files[name] = hub.download(entry.path, listing.commit, cache, report)
            done += entry.size
    try:
        for name, entry in wanted.items():
            if files[name].stat().st_size != entry.size:
                raise disk.Unfinished(f"{name} arrived with the wrong size")
        yield files
    finally:
        shutil.rmtree(cache, ignore_errors=True)


def _entries(folder: str, commit: str) -> Iterator[Entry]:
    # This is the request of `HfApi.list_repo_tree`, which takes no time limit.
    url = f"{constants.ENDPOINT}/api/datasets/{REPOSITORY}/tree/{commit}/{quote(folder, safe='')}"
    try:
        for entry in paginate(url, {"recursive": True}, build_hf_headers(), timeout=hub.TIMEOUT_SECONDS):
            yield Entry.model_validate(entry)
    except errors.RemoteEntryNotFoundError:
        return
