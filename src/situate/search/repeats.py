"""Tell when a sentence says nothing that another text has not said, as an abstract's does beside the results."""

from situate.text.terms import terms

SAID = 0.8  # the share of its terms


def is_repeat(sentence: str, earlier: str, language: str) -> bool:
    """A figure of its own always adds something."""
    own = set(terms(sentence, language))
    new = own.difference(terms(earlier, language))
    return bool(own) and len(new) <= (1 - SAID) * len(own) and not any(map(str.isdigit, "".join(new)))
