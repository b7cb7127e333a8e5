"""A question to a program, with no language model. Every word is accounted for, or the question is declined."""

from situate.ledger.planner.meaning import Embed
from situate.ledger.planner.plan import Planner, is_about_own_money

__all__ = ["Embed", "Planner", "is_about_own_money"]
