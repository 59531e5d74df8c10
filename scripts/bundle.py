"""Bundle the browser's scripts into static/dist, if their inputs changed. `--check` only says whether."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = [ROOT / "package.json", ROOT / "package-lock.json"]
# Each stamp is inside what it vouches for, and so disappears with it.
INSTALLED = ROOT / "node_modules/.inputs"
BUNDLED = ROOT / "static/dist/.inputs"


def digest(paths: list[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        total.update(path.relative_to(ROOT).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return total.hexdigest()


def holds(stamp: Path, value: str) -> bool:
    return stamp.exists() and stamp.read_text() == value


def npm(*arguments: str) -> None:
    if not shutil.which("npm"):
        sys.exit("Bundling the browser's scripts needs Node.js 18 or later, with npm. Install them.")
    if subprocess.run(["npm", "--loglevel=error", *arguments], cwd=ROOT, stdout=sys.stderr).returncode:
        sys.exit(f"`npm {' '.join(arguments)}` failed, so the browser's scripts are not bundled.")


def main() -> None:
    sources = sorted(path for path in (ROOT / "frontend").rglob("[!.]*") if path.is_file())
    inputs = digest(PACKAGES + sources)
    if holds(BUNDLED, inputs):
        return
    if "--check" in sys.argv:
        sys.exit(1)
    print("==> Bundling the browser's scripts", file=sys.stderr)
    if not holds(INSTALLED, digest(PACKAGES)):
        npm("ci", "--include=dev")  # NODE_ENV=production would leave every package out.
        INSTALLED.write_text(digest(PACKAGES))
    npm("run", "--silent", "build")
    BUNDLED.write_text(inputs)


if __name__ == "__main__":
    main()
