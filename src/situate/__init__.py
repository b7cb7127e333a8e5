"""Find the evidence for a question in long documents, and answer with citations."""

from situate.errors import SituateError
from situate.library import Library
from situate.records import Answer, Hit

__all__ = ["Answer", "Hit", "Library", "SituateError"]
