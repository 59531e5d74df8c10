"""An export that fails midway, from a running server and from the command."""

import re

import pytest
import requests

EPISODES = """
from apps.accounts.models import User
from apps.episodes import lifecycle
from tests.support import toys
from tests.support.answers import music_task
solver = User.objects.create_user("solver")
lifecycle.give_up(lifecycle.start(music_task(), solver, "practice"))
lifecycle.give_up(broken := lifecycle.start(toys.code_task(), solver, "practice"))
broken.terminals.get().chunks.create(file="recordings/lost.gz", size=1)
"""


@pytest.mark.full
def test_a_failed_export_is_never_taken_for_a_whole_file(console, tmp_path):
    console.run("shell", "--no-imports", "--command", EPISODES)
    failed = console.run("export", "trajectories", "--output", tmp_path / "all.jsonl", check=False)
    assert re.search("episode .* cannot be read: .*lost.gz", failed.stderr)
    assert failed.returncode == 1 and not (tmp_path / "all.jsonl").exists()

    link = console.link("lead", "lead")
    address = f"{console.serve().url}/export/"
    with requests.Session() as session:
        session.get(link, timeout=30)
        session.get(address, timeout=30)
        form = {"kind": "trajectories", "csrfmiddlewaretoken": session.cookies["mimo_csrf"]}
        for suffix in ("jsonl", "zip"):
            with pytest.raises(requests.exceptions.ChunkedEncodingError):
                session.post(address, {**form, "format": suffix}, timeout=30)
        assert session.post(address, {**form, "format": "jsonl", "family": "music"}, timeout=30).json()
    assert console.log.count("Exception inside application: A stored file of episode") == 2
