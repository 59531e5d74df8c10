"""Who may see what: a file for each namespace, and at least one `Row` for each route."""

import pkgutil
from importlib import import_module


def load():
    return {
        file.name: import_module(f"{__name__}.{file.name}").ROWS for file in pkgutil.iter_modules(__path__)
    }
