"""Finding what a package's modules offer, so that a new module needs no entry in a list."""

import pkgutil
from functools import cache
from importlib import import_module
from types import ModuleType


@cache
def modules_of(package: str) -> list[ModuleType]:
    """Every module of the package, imported, by name."""
    names = sorted(each.name for each in pkgutil.iter_modules(import_module(package).__path__))
    return [import_module(f"{package}.{name}") for name in names]
