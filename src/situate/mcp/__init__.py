"""The library as tools for an agent, over the Model Context Protocol."""

from situate.mcp.server import serve

__all__ = ["serve"]
