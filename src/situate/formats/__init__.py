"""Bytes to Document, one module a format."""

from situate.formats.registry import conversion, kind, kinds, read, version

__all__ = ["conversion", "kind", "kinds", "read", "version"]
