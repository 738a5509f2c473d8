"""Sparing a command what libraries would load without need, which takes longer than most commands' own work.

It changes how they behave in the whole process, so only the command line asks for it.
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from threading import get_ident
from types import ModuleType
from typing import Any


def spare_needless_imports() -> None:
    """Arrange it for each of the libraries that is yet to be imported."""
    actions = {
        "numpy": _put_off_numpy_tools,
        "numba": _load_kernels_without_compiler,
        "pyarrow": _hide_pandas_from_arrow,
    }
    if "pyarrow" not in sys.modules:  # else Arrow may import pandas itself, holding a lock that showing needs
        actions["pandas"] = _show_pandas_to_arrow
    if not any(isinstance(finder, _AfterImport) for finder in sys.meta_path):
        sys.meta_path.insert(0, _AfterImport(actions))


class _AfterImport:
    """An import hook that calls a module's action as the last step of importing it."""

    def __init__(self, actions: dict[str, Callable[[], None]]) -> None:
        self._actions = actions
        self._sought: set[str] = set()

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name not in self._actions or name in self._sought:
            return None
        self._sought.add(name)  # so that the search below is left to the other finders
        try:
            spec = find_spec(name)
        finally:
            self._sought.remove(name)
        loader: Any = spec and spec.loader
        if loader:
            execute = loader.exec_module

            def execute_and_act(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:  # a loader may serve many modules
                    self._actions[name]()

            loader.exec_module = execute_and_act
        return spec


def _put_off_numpy_tools() -> None:
    """scipy reads every attribute of numpy, which imports the Fortran wrapper and the test tools: 0.05 s."""
    numpy = vars(sys.modules["numpy"])
    for name in ("f2py", "testing"):
        numpy.setdefault(name, _OnDemand(f"numpy.{name}"))


class _OnDemand(ModuleType):
    """Stands for the module of its name, which is imported once something in it is asked for."""

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self.__name__), name)


def _load_kernels_without_compiler() -> None:
    """Before it loads a cached kernel, numba imports all that it can compile, and scipy.linalg: 0.25 s.

    Machine code needs only numba's runtime, and the keys of Python's hash. The compiler imports the rest if it runs.
    """
    with suppress(ImportError, AttributeError):  # a numba that is built otherwise is left as it is
        from numba.core.caching import Cache
        from numba.core.runtime import rtsys

        load, initialize = Cache.load_overload, rtsys.initialize

        def load_overload(cache: Any, signature: Any, context: Any) -> Any:
            import numba.cpython.hashing  # noqa: F401

            context.refresh = lambda: initialize(context)  # numba's lock keeps other threads out
            try:
                return load(cache, signature, context)
            finally:
                del context.refresh

        Cache.load_overload = load_overload  # type: ignore[method-assign]


def _hide_pandas_from_arrow() -> None:
    """At its first conversion, Arrow imports pandas just to ask whether the value is a series: 0.2 s.

    It remembers a failure, and tries again only when it has to make something of pandas's.
    """
    if "pandas" not in sys.modules:
        import pyarrow as pa

        refusal = _Refusal()
        sys.meta_path.insert(0, refusal)
        try:
            pa.array([])
        finally:
            sys.meta_path.remove(refusal)


class _Refusal:
    """An import hook under which the thread that made it finds no pandas."""

    def __init__(self) -> None:
        self._thread = get_ident()

    def find_spec(self, name: str, *_: Any) -> None:
        if name == "pandas" and get_ident() == self._thread:
            raise ModuleNotFoundError(name=name)


def _show_pandas_to_arrow() -> None:
    """From now on a value may be a series, so Arrow must know of pandas."""
    if "pyarrow" in sys.modules:
        import pyarrow as pa

        pa.nulls(0).to_pandas()
