"""Outcomes as answers."""

from situate.figures.present.outcomes import present
from situate.figures.present.tables import of_cells

__all__ = ["of_cells", "present"]
