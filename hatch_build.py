"""Puts the bundle into both distributions, and templates/, static/ and data/ inside the wheel's package."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AssetsHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # A checkout serves its assets from where they are.
            return
        subprocess.run([sys.executable, Path(self.root, "scripts/bundle.py")], check=True)
        if self.target_name == "wheel":
            folders = {name: f"mimo_site/{name}" for name in ("templates", "static", "data")}
        else:
            folders = {name: name for name in ("static", "data")}
        build_data["force_include"].update(folders)
