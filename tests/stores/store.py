"""A committed store: one installation as a MIMO_HOME and as an archive, and what it held when it was made."""

import gzip
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support.judge import ScriptedJudge, says, verdict

CODE = "sample-code-discount"
TERMINAL = "sample-terminal-data-split"
KNOWLEDGE = "sample-general-vendor-hold"
MUSIC = "sample-music-cello"
SCRIPTED = "A scripted example, and nobody's judgment."


@dataclass(frozen=True)
class Store:
    folder: Path

    @property
    def home(self):
        return self.folder / "home.tar.xz"

    @property
    def archive(self):
        return self.folder / "backup.zip"

    @property
    def facts_file(self):
        return self.folder / "facts.json.gz"

    @property
    def facts(self):
        return json.loads(gzip.decompress(self.facts_file.read_bytes()))

    def unpack(self, home):
        home.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "--no-same-owner", "-xf", self.home], cwd=home, check=True)


STORES = [Store(path.parent) for path in sorted(Path(__file__).parent.glob("*/backup.zip"))]


def scripted_judge():
    def respond(prompt):
        if prompt.anchor:
            return verdict(prompt.item_id, prompt.item_id != "response_others", SCRIPTED)
        return says(f"{SCRIPTED} <score>7</score>")

    judge = ScriptedJudge()
    judge.respond = respond
    return judge


def ask(console, *functions):
    """What a function of this package returns when it runs inside that installation; a list for several."""
    modules = ", ".join({name.partition(".")[0] for name in functions})
    calls = ", ".join(f"{name}()" for name in functions)
    program = f"import json; from tests.stores import {modules}; print(json.dumps(({calls})))"
    return json.loads(console.run("shell", "--no-imports", "--command", program).stdout)
