"""A table of documents by questions, in a file of its own, that is filled, checked, and learns from each check."""

from situate.review.checks import read_checks
from situate.review.columns import Column, read_columns, template, templates
from situate.review.folder import ReviewFolder
from situate.review.records import MARKS, Cell, Glance, Row
from situate.review.review import Review
from situate.review.understanding import MisfitError, in_words

__all__ = ["MARKS", "Cell", "Column", "Glance", "MisfitError", "Review", "ReviewFolder", "Row"]
__all__ += ["in_words", "read_checks", "read_columns", "template", "templates"]
