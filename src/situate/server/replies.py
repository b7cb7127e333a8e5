"""Replies. Records go out exactly as the command line's --json prints them."""

import json
from collections.abc import Mapping
from typing import Any
from urllib.parse import quote

from starlette.responses import Response

from situate.exchange.spreadsheet import MEDIA_TYPES

DOWNLOADS: dict[int | str, dict[str, Any]] = {200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}}}


def reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, headers, "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """In the shape that OpenAI's clients read, so that all routes share one."""
    return reply({"error": {"message": message}}, status, headers)


def download(content: bytes, name: str, format: str) -> Response:
    """A table, as a file to save."""
    encoded = f"{quote(name, safe='')}.{format}"
    called = f'filename="{encoded}"' if "%" not in encoded else f"filename*=UTF-8''{encoded}"
    return Response(content, headers={"content-disposition": f"attachment; {called}"}, media_type=MEDIA_TYPES[format])
