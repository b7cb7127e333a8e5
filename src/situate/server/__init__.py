"""The HTTP API and the page: parse, call the facade, reply. Needs the `server` extra."""

from situate.server.app import create_app

__all__ = ["create_app"]
