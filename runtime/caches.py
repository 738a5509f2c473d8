"""A place for compiled kernels and fonts, where neither the installation nor the home folder can be written."""

import os
import sys
from pathlib import Path


def ensure_cache_folder() -> None:
    """numba refuses to load a cached function if it has nowhere to keep it."""
    if (
        "NUMBA_CACHE_DIR" in os.environ
        or os.name == "nt"
        or _can_write(Path(__file__).parent / "__pycache__")
    ):
        return
    usual = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    own = Path(os.path.expanduser("~/Library/Caches" if sys.platform == "darwin" else usual), "numba")
    if own.is_absolute() and _can_write(own):
        return
    folder = _private_folder()
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "numba")
    os.environ.setdefault("MPLCONFIGDIR", str(folder / "matplotlib"))
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


def _can_write(folder: Path) -> bool:
    """Whether it can be written, or else made."""
    return os.access(next(each for each in (folder, *folder.parents) if os.path.exists(each)), os.W_OK)


def _private_folder() -> Path:
    """A temporary folder that later commands find again. It holds code, so nobody else may own it or write to it."""
    import stat
    import tempfile

    folder = Path(tempfile.gettempdir(), f"lexhouse-cache-{os.getuid()}")
    if not os.path.lexists(folder):
        folder.mkdir(0o700, exist_ok=True)
    found = folder.lstat()
    is_ours = stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077
    return folder if is_ours else Path(tempfile.mkdtemp(prefix="lexhouse-cache-"))
