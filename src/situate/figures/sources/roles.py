"""What a statement's headings and cells mean, by the words of statements.txt."""

import re
from functools import lru_cache

from situate.figures.language.words import split, table

CODES = ("d c", "d k", "db cr", "s h", "w d", "- +")  # money out, and money in
_COMPOUNDED = ("amount", "balance", "party", "text", "fee", "account")


@lru_cache(1 << 12)
def roles(text: str) -> frozenset[str]:
    phrases, words = table("statements"), split(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200]))
    words = [own if (own,) in phrases else re.sub("(?<=[aou])e(?!s?$)", "", own) for own in words]  # "ue" is "ü"
    found = {role for _, _, own in phrases.find(words) for role in own}
    if "in" in words[:-1] and words[words.index("in") + 1] != "amount":  # "Amount in EUR"
        found -= {"in"} - roles(" ".join(word for word in words if word != "in"))
    ends = (word[at:] for word in words if (word,) not in phrases for at in range(3, len(word) - 3))
    return frozenset(found.union(role for end in ends for role in phrases.get((end,), ()) if role in _COMPOUNDED))


def side(text: str) -> int:
    """-1 for a word that means money out, 1 for money in, and 0 for neither or both."""
    own = roles(text)
    return bool(own & {"in", "earned", "repaid"}) - bool(own & {"out", "spent"})
