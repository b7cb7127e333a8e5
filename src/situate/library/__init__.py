"""The facade. An interface calls this package, and the review that it hands out, and no stage below them."""

from situate.library.questions import Library
from situate.search.scoring import WEAK

__all__ = ["WEAK", "Library"]
