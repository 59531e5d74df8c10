"""The unmodified `openreward` client, in a cached environment of its own."""

import hashlib
import shutil
import subprocess
import sys
from pathlib import Path

from django.conf import settings
from filelock import FileLock

from tests.support.needs import missing

PINS = Path(__file__).with_name("requirements.txt")


def interpreter():
    digest = hashlib.sha256(PINS.read_bytes() + sys.version.encode()).hexdigest()[:12]
    folder = settings.MIMO_CACHE_DIR / f"openreward-{digest}"
    python, installed = folder / "bin" / "python", folder / "installed"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not (installed.exists() and python.exists()):
            shutil.rmtree(folder, ignore_errors=True)
            subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
            install = ["--python", python, "install", "--quiet", "--no-compile", "--no-deps", "-r", PINS]
            pip = subprocess.run([sys.executable, "-m", "pip", *install], capture_output=True, text=True)
            if pip.returncode:
                missing(f"pip could not install the openreward client: {pip.stderr[-2000:]}")
            installed.touch()
    return python


def launch(script, *arguments, url, token, **environment):
    """It inherits nothing, so it has no proxy, and every address that it knows is the console's."""
    environment |= dict.fromkeys(["OPENREWARD_URL", "OPENREWARD_SESSION_URL", "OPENREWARD_API_URL"], url)
    environment |= {"OPENREWARD_API_KEY": token, "OPENREWARD_DISABLE_UPDATE_CHECK": "1"}
    return subprocess.Popen(
        [interpreter(), "-I", Path(__file__).with_name(script), *arguments],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def output_of(process):
    output, errors = process.communicate(timeout=300)
    assert process.returncode == 0, output + errors
    return output
