"""Replies. Records go out exactly as the command line's --json prints them."""

import json
from collections.abc import Mapping
from typing import Any

from starlette.responses import Response


def reply(content: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content), status, headers, "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    """In the shape that OpenAI's clients read, so that all routes share one."""
    return reply({"error": {"message": message}}, status, headers)
