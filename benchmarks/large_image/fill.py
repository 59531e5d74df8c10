"""Add 300,000 small files, spread as in a real image: a repository, its dependencies and a toolchain."""

import subprocess
from pathlib import Path

PLACES = {"/testbed/src": 20_000, "/testbed/node_modules": 140_000, "/opt/toolchain": 140_000}
PER_FOLDER = 20

for place, count in PLACES.items():
    for number in range(count):
        folder = Path(place, f"package{number // 1000}", f"part{number // PER_FOLDER}")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.js").write_text(f"export default {number};\n")
with Path("/testbed/.gitignore").open("a") as ignored:
    ignored.write("node_modules\n")
git = [
    "git",
    "-C",
    "/testbed",
    "-c",
    "user.name=bench",
    "-c",
    "user.email=bench@example.org",
    "-c",
    "gc.auto=0",
]
for arguments in (["add", "."], ["commit", "-qm", "Add the sources"], ["repack", "-adq"]):
    subprocess.run([*git, *arguments], check=True)
