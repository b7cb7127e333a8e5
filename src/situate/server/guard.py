"""Who may call, with how large a body, and how many at once. Every request passes through here first."""

import re
import secrets
from collections.abc import Collection
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from situate.limits import Limits
from situate.server.bodies import Incoming
from situate.server.replies import refusal

CAPACITY = 64  # API requests running or waiting
_BUSY = 503, "the server is busy: try again in a moment", {"retry-after": "1"}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?", re.ASCII)
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        b"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    (b"cache-control", b"no-store"),  # a removed document, or a page past a new bookmark, stays in no cache
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


class Guard:
    def __init__(
        self, app: ASGIApp, limits: Limits, token: str | None, ticket: str | None, hosts: Collection[str], capacity: int
    ) -> None:
        self._app, self._limits, self._token, self._ticket, self._free = app, limits, token, ticket, capacity
        self._hosts = {host.lower() for host in hosts}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        added = [*_HEADERS]

        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *added]
            await send(message)

        headers, api = Headers(scope=scope), scope["path"].startswith(("/api/", "/v1/"))
        if refused := self._stranger(headers, api) or (self._unadmitted(headers, added) if api else None):
            return await refused(scope, receive, secured)
        admitted = not api

        def admit() -> None:  # only the event loop's thread counts, so there is no lock
            nonlocal admitted
            if not admitted and self._free <= 0:
                raise HTTPException(*_BUSY)
            self._free -= not admitted
            admitted = True

        if scope["method"] not in ("POST", "PUT"):  # these wait for their body, so that half of one holds no place
            admit()
        try:
            await self._app(scope, Incoming(scope, receive, self._limits, admit), secured)
        finally:
            self._free += api and admitted

    def _stranger(self, headers: Headers, api: bool) -> Response | None:
        """Another site can reach a local port through the user's browser, or by pointing its own name at it."""
        host = headers.get("host", "").lower()
        name = found[1] or found[2] if (found := _HOST.fullmatch(host)) else ""
        if not (_is_loopback(name) or name in self._hosts or (self._token and _is_address(name))):
            return refusal(403, "this Host is not served: use localhost, or start the server with --allow-host NAME")
        origin = headers.get("origin", f"http://{host}").lower()
        elsewhere = api and headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
        if elsewhere or origin not in (f"http://{host}", f"https://{host}"):
            return refusal(403, "another site's page may not use this library: open the server's own page")
        return None

    def _unadmitted(self, headers: Headers, added: list[tuple[bytes, bytes]]) -> Response | None:
        if self._token and self._ticket and _bears(headers, self._ticket):
            self._ticket = None
            added.append((b"situate-token", self._token.encode()))
        elif self._token and not _bears(headers, self._token):
            message = "the token is missing or wrong: send it as `Authorization: Bearer TOKEN`"
            return refusal(401, message, {"www-authenticate": "Bearer"})
        return refusal(*_BUSY) if self._free <= 0 else None


def _bears(headers: Headers, secret: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(given.strip().encode(), secret.encode())


def _is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True
