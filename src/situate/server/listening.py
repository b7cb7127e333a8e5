"""Open the port, and serve until a signal."""

import os
import socket
from types import FrameType
from typing import Any

import uvicorn
from fastapi import FastAPI

from situate.errors import SituateError

_CONNECTIONS = 512


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        quiet: dict[str, Any] = {"log_level": "warning", "access_log": False, "server_header": False}
        super().__init__(uvicorn.Config(app, ws="none", lifespan="off", limit_concurrency=_CONNECTIONS, **quiet))
        self._work = app.state.work

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self._work.stop()  # or it would wait for a whole book to be indexed
        super().handle_exit(sig, frame)


def listen(host: str, port: int) -> socket.socket:
    """Port 0 takes any that is free."""
    if not 0 <= port < 2**16:
        raise SituateError(f"there is no port {port}: give one from 1 to 65535, or 0 for any that is free")
    # Only with the protocol named does asyncio turn off Nagle's algorithm, which adds 40 ms to a reply.
    listener = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name != "nt":  # on Windows it would let two servers share the port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen(_CONNECTIONS)
    except (OSError, TypeError) as error:
        listener.close()
        cause = getattr(error, "strerror", None) or error
        raise SituateError(f"cannot listen on {host}, port {port} ({cause}): give another --port or --host") from None
    return listener
