"""Read a request's body within a size and a pace."""

import re
import time
from collections.abc import Callable

import anyio
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import Message, Receive, Scope

from situate.limits import Limits

PATIENCE = 15.0  # seconds for which a body may stall
PACE = 1024  # bytes that earn a second of it back
SMALL = 2**18  # bytes: so much of a body may be held for every connection
_ENVELOPE = 2**14  # bytes of boundaries and headers around an uploaded file


class Incoming:
    """Stands in for `receive`. It calls `admit` once the body is whole or large: till then it costs next to nothing."""

    def __init__(self, scope: Scope, receive: Receive, limits: Limits, admit: Callable[[], None]) -> None:
        headers = Headers(scope=scope)
        upload = scope["path"].endswith(("/documents", "/merge")) and is_form(headers)
        self._receive, self._limits, self._admit = receive, limits, admit
        self._limit = "file_mb" if upload else "body_mb"
        self._allowed = getattr(limits, self._limit) * 2**20 + _ENVELOPE * upload
        length = headers.get("content-length", "")
        self._declared = int(length) if re.fullmatch(r"[0-9]{1,20}", length) else 0
        self._read, self._patience, self._whole = 0, PATIENCE, False

    async def __call__(self) -> Message:
        """A declared length is refused before a byte is read; any other body, as soon as it passes the limit."""
        if self._whole:
            return await self._receive()
        self._check(self._declared)
        started = time.monotonic()
        try:
            with anyio.fail_after(self._patience):
                message = await self._receive()
        except TimeoutError:
            raise HTTPException(408, "the body stopped coming: send it again", {"connection": "close"}) from None
        size = len(message.get("body", b""))
        self._patience = min(PATIENCE, self._patience - (time.monotonic() - started) + size / PACE)
        self._read, self._whole = self._read + size, not message.get("more_body")
        self._check(self._read)
        if message["type"] == "http.request" and (self._whole or self._read > SMALL):
            self._admit()
        return message

    def _check(self, size: int) -> None:
        if size > self._allowed:
            what = f"the body has {size / 2**20:,.1f} MB or more"
            raise HTTPException(413, self._limits.refusal(self._limit, what))


def is_form(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("multipart/form-data")
