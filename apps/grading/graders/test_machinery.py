"""The files that decide how tests are run, and which part of each does."""

# ruff: noqa: SIM905
import json
import re
import tomllib
from collections.abc import Callable
from fnmatch import fnmatchcase

CONFIGURATION, RUNNER = "test-config-touched", "runner-touched"

_SETTINGS = """
    conftest.py pytest.ini .pytest.ini pytest.toml .pytest.toml tox.ini noxfile.py .coveragerc
    jest.config.* jest.setup.* setupTests.* vitest.config.* vitest.setup.* vitest.workspace.* vite.config.*
    .mocharc* mocha.opts karma.conf.* .rspec phpunit.xml*
""".split()
_HOOKS = """
    sitecustomize.py usercustomize.py sitecustomize/__init__.py usercustomize/__init__.py
    *-packages/*.pth .npmrc .cargo/config .cargo/config.toml .config/go/env
    etc/profile etc/profile.d/* etc/bash.bashrc etc/ld.so.preload .bash_profile .bash_login .profile .bashrc
""".split()
_PROGRAMS = """
    python python[0-9]* pypy* pytest pytest-3 py.test tox nox uv poetry node nodejs npm npx yarn pnpm bun
    jest vitest mocha go cargo rustc make ctest java mvn gradle ruby rspec bundle php phpunit
    bash sh dash env timeout git
""".split()
_MODULES = """
    pytest.py pytest.pyc pytest/__init__.py pytest/__main__.py _pytest/*.py pluggy.py pluggy/*.py
    unittest.py unittest.pyc unittest/*.py gradlew mvnw node_modules/jest/* node_modules/jest-*/*
    node_modules/@jest/* node_modules/vitest/* node_modules/@vitest/* node_modules/mocha/*
""".split()


def _json_keys(text: str) -> object:
    found = json.loads(text)
    return [found[key] for key in ("scripts", "jest", "mocha", "vitest") if found.get(key)]


def _toml_tables(text: str) -> object:
    tools = tomllib.loads(text).get("tool", {})
    return [tools[key] for key in ("pytest", "tox") if tools.get(key)]


def _matches(pattern: str) -> Callable[[str], object]:
    return re.compile(pattern, re.MULTILINE).findall


# Files with other uses too. Each function gives the part that concerns tests, empty if there is none.
PARTS: dict[str, Callable[[str], object]] = {
    "*/package.json": _json_keys,
    "*/pyproject.toml": _toml_tables,
    "*/setup.cfg": _matches(r"^\[(?:tool:pytest|pytest|tox:tox)\].*(?>\n(?!\[).*)*+"),
    "*/entry_points.txt": _matches(r"^\[pytest11\].*(?>\n(?!\[).*)*+"),
    "*/Cargo.toml": _matches(r"^[ \t]*+(?:harness|test|autotests|doctest)[ \t]*+=.*"),
    "*_test.go": _matches(r"^func (?:TestMain|init)\(.*(?>\n(?!\}).*)*+"),
}
KINDS = {
    **{f"*/{folder}/{name}": RUNNER for name in _PROGRAMS for folder in ("bin", "sbin", ".bin")},
    **{f"*/{name}": RUNNER for name in _MODULES},
    **{f"*/{name}": CONFIGURATION for name in _SETTINGS + _HOOKS},
    **dict.fromkeys(PARTS, CONFIGURATION),
}
# Those whose deletion counts, for grep -E.
SETTINGS = "(^|/)(" + "|".join(name.replace(".", r"\.").replace("*", "[^/]*") for name in _SETTINGS) + ")$"


def pattern_of(path: str) -> str | None:
    return next((pattern for pattern in KINDS if fnmatchcase(path, pattern)), None)
