"""Exact figures from the tables in documents: a planner names the cells, and a program computes."""

from situate.tables.asking import ask, outline, run
from situate.tables.wording import wants_arithmetic

__all__ = ["ask", "outline", "run", "wants_arithmetic"]
