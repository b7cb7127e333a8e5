"""Where situate keeps its own files. They hold the user's text, so they are for their owner alone."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import platformdirs


def default_index() -> Path:
    restrict(folder := platformdirs.user_data_path("situate"))
    return folder / "index.sqlite"


def index_files(index: Path) -> list[str]:
    """An index, with the log and the locks beside it."""
    return [f"{index}{ending}" for ending in ("", "-wal", "-shm", "-journal", ".lock", ".embedding.lock")]


def state_folder() -> Path:
    return own_folder(platformdirs.user_state_path("situate"))


def cache_folder() -> Path:
    """All that is in it can be rebuilt. A folder that the user names, and has made, keeps its access."""
    if named := os.environ.get("SITUATE_CACHE"):
        return Path(named) if Path(named).exists() else own_folder(Path(named))
    return own_folder(platformdirs.user_cache_path("situate"))


def ledger_cache() -> Path:
    return own_folder(cache_folder() / "ledgers")


def forget_ledgers() -> None:
    """The rows of all go, since those of one file may be in any ledger that includes it."""
    shutil.rmtree(ledger_cache(), ignore_errors=True)


def own_file(file: Path) -> None:
    """Make an empty file, unless there is one. SQLite gives a database's access to its log and its journal."""
    with suppress(OSError):
        file.touch(mode=0o600, exist_ok=False)


def own_folder(folder: Path) -> Path:
    """Make a folder that holds only our files, or close it to others. If that fails, the first write will say why."""
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    restrict(folder)
    return folder


def restrict(path: Path) -> None:
    """Take away all access but the owner's. A path that is missing, or is another user's, stays as it is."""
    with suppress(OSError):
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o700)
