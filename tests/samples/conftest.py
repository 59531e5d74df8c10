import json
import sys

import pytest

from tests.support.console import Console


@pytest.fixture(scope="module")
def installation(engine, tmp_path_factory):
    """One installation for a whole file, so that each task's image is prepared once."""
    return Console(tmp_path_factory.mktemp("home")).migrated()


@pytest.fixture
def grade(installation, tmp_path):
    """Run `mimo-console grade`, given the text of a script or a patch, and return what it prints."""

    def run(task_id, **files):
        options = []
        for option, text in files.items():
            (tmp_path / option).write_bytes(text.encode())
            options += [f"--{option}", tmp_path / option]
        finished = installation.run("grade", task_id, *options, "--json")
        sys.stderr.write(finished.stderr)  # what the script printed, for when a test fails
        result = json.loads(finished.stdout)
        assert result["status"] == "graded", result
        return result

    return run
