"""Exact figures from Beancount ledgers. Beancount itself is imported when the first ledger is loaded."""

from situate.ledger.ledgers import Ledgers
from situate.ledger.sources import included_files

__all__ = ["Ledgers", "included_files"]
