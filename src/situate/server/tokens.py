"""The secret that clients must send."""

import re
import secrets
from pathlib import Path

from situate import private
from situate.errors import SituateError

_SENDABLE = re.compile(r"[!-~]+")


def fresh() -> str:
    return secrets.token_urlsafe(24)


def checked(token: str) -> str:
    if not _SENDABLE.fullmatch(token):
        raise SituateError("the token cannot be sent in a header: use ASCII letters, digits and signs, with no spaces")
    return token


def file() -> Path:
    return private.state_folder() / "token"


def kept() -> str:
    """The user's token, which is made on first use."""
    from filelock import FileLock

    path = file()
    try:
        with FileLock(f"{path}.lock"):  # two servers may start at once
            path.touch(mode=0o600)
            if not _SENDABLE.fullmatch(token := path.read_text("latin-1").strip()):
                path.write_text(token := fresh())
    except OSError as error:
        raise SituateError(f"cannot keep a token in {path} ({error.strerror}): set SITUATE_TOKEN to a secret") from None
    return token
