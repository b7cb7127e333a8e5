"""Bytes to Document, one module a format."""

from situate.formats.registry import conversion, kind, read, version

__all__ = ["conversion", "kind", "read", "version"]
