"""Importing the tool modules. A fault's text may be read by a solver, so it quotes no source."""

import importlib.util
import inspect
import sqlite3
import sys
import traceback
from pathlib import Path

from systems_host.system import System

TOOLS = Path("/work/tools")
# Names the system being imported. It is still there at the next start only if that ended the process.
LOADING = Path("/run/mimo-console/loading")


def load_all(names: list[str], seconds: float) -> dict[str, System]:
    systems = {name: System(name) for name in names}
    fatal = LOADING.read_text().splitlines() if LOADING.exists() else []
    for name, system in systems.items():
        if name in fatal:
            system.fault = "its module ended the process as it was imported"
            continue
        LOADING.write_text("\n".join([*fatal, name]))
        try:
            system.fault = system.thread.submit(_load, system).result(seconds)
        except TimeoutError:
            system.fault = f"its module was still being imported after {seconds:g} seconds"
    LOADING.write_text("\n".join(fatal))
    return systems


def _load(system: System) -> str:
    """Return the fault, if there is one."""
    path = TOOLS / f"{system.name}.py"
    if not path.is_file():
        return f"the task's folder has no tools/{path.name}"
    spec = importlib.util.spec_from_file_location(f"env_tools_{system.name}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except BaseException as error:
        return _cause(error, path)
    for name, function in inspect.getmembers(module, inspect.isfunction):
        if not name.startswith("_") and function.__module__ == module.__name__:
            try:
                system.add(name, function)
            except Exception as error:
                return f"the arguments of its tool {name} cannot be described ({type(error).__name__})"
    return "" if system.tools else "its module defines no tools"


def _cause(error: BaseException, path: Path) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    place = f" at line {frames[-1].lineno}" if frames else ""
    match error:
        case SyntaxError():
            return f"{Path(error.filename or path).name} has a syntax error at line {error.lineno}"
        case ModuleNotFoundError():
            return f"its module needs the package {error.name}, which the helper image lacks"
        case SystemExit():
            return f"its module called sys.exit{place}"
        case OSError() | sqlite3.Error():
            return f"its module raised {type(error).__name__}{place}: {str(error)[:200]}"
    return f"its module raised {type(error).__name__}{place}"
