"""Download a file of a pinned model into the hub's cache. The hub's own client cannot resume one that was stopped."""

import hashlib
import os
import re
from pathlib import Path

from situate.errors import SituateError
from situate.progress import bar

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read once, when the hub's client is imported

_ELSEWHERE = "run `situate models fetch --to DIR` on another machine, and set SITUATE_MODELS=DIR"


def download(name: str, revision: str, file: str) -> Path:
    check_online(name)
    from filelock import FileLock
    from huggingface_hub import constants, hf_hub_url

    home = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}")
    target, part = home / "snapshots" / revision / file, home / "blobs" / f"{revision}-{file}.incomplete"
    try:
        for path in (target, part):
            path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(home.parent / ".locks" / home.name / f"{part.stem}.lock"):
            if not target.is_file():  # or another process has just fetched it
                _complete(part, hf_hub_url(name, file, revision=revision), name)
                part.replace(target)
    except SituateError:
        raise
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        if isinstance(error, OSError) and error.errno:
            cause, cure = error.strerror, f"check the free space and the access of {home.parent}"
        else:
            cause, cure = type(error).__name__, "check the connection"
        raise SituateError(
            f"could not download {name} ({cause}): {cure}, and run this again to resume; or {_ELSEWHERE}"
        ) from error
    return target


def check_online(name: str) -> None:
    """Name a setting that rules a download out, which would otherwise pass for a bad connection."""
    from huggingface_hub import constants, get_session

    if constants.HF_HUB_OFFLINE:
        variable = "HF_HUB_OFFLINE" if os.environ.get("HF_HUB_OFFLINE") else "TRANSFORMERS_OFFLINE"
        raise SituateError(
            f"could not download {name}, as {variable} is set: run this once without it, or {_ELSEWHERE}"
        )
    try:
        get_session()
    except ImportError:
        raise SituateError(f"could not download {name}: a SOCKS proxy needs `pip install socksio`") from None
    except ValueError:
        raise SituateError(
            f"could not download {name}: the proxy in ALL_PROXY or HTTPS_PROXY must start with http:// or socks5://"
        ) from None


def _complete(part: Path, url: str, name: str) -> None:
    """Fetch what a part lacks. A connection that breaks is made again, for as long as each one brings something."""
    from huggingface_hub import get_hf_file_metadata
    from huggingface_hub.utils import logging

    logging.set_verbosity_error()
    about = get_hf_file_metadata(url)
    if part.exists() and part.stat().st_size > (about.size or 0):
        part.unlink()
    part.touch()
    resumed = had = part.stat().st_size
    while had != about.size:
        try:
            _extend(part, url, about.size, name)
            break
        except Exception:
            if part.stat().st_size <= had:
                raise
            had = part.stat().st_size
    if resumed and re.fullmatch("[0-9a-f]{64}", about.etag or ""):  # a power cut may have spoilt the earlier part
        with part.open("rb") as content:
            whole = hashlib.file_digest(content, "sha256").hexdigest() == about.etag
        if not whole:
            part.unlink()
            _complete(part, url, name)
    if about.size and part.stat().st_size != about.size:
        raise EOFError


def _extend(part: Path, url: str, size: int | None, name: str) -> None:
    from huggingface_hub import constants, get_session
    from huggingface_hub.utils import build_hf_headers

    start = part.stat().st_size
    headers = build_hf_headers() | {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
    with get_session().stream("GET", url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT) as response:
        response.raise_for_status()
        start *= response.status_code == 206  # a server may ignore the range
        with part.open("ab" if start else "wb") as out, bar(f"Downloading {name}", size and size - start) as advance:
            for chunk in response.iter_bytes():
                advance(len(chunk))
                out.write(chunk)
