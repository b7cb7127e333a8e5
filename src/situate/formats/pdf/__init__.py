"""PDF files. Importing this package loads neither pdfium nor numpy."""

from situate.formats.pdf.entry import read, version

__all__ = ["read", "version"]
