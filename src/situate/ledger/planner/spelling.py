"""Slips of the finger. A word is mended only when it is unknown, and one known word is nearest."""

import re
from collections.abc import Iterable
from functools import cache

from situate.ledger.planner import cues
from situate.ledger.planner.lexicon import lexicon
from situate.ledger.planner.sentence import stem

VOWELS = set("aeiouy")
CALENDAR = """january february march april june july august september october november december month months quarter year
    years week weeks yesterday today since until before after previous between second third fourth half beginning
    spend spent spending expenses earn earned received balance transactions purchases payments dollars euros pounds"""


@cache
def grammar_words() -> frozenset[str]:
    patterns = " ".join([*cues.CUES.values(), cues.EXCLUDING, cues.INCLUDING, CALENDAR])
    return frozenset(re.findall(r"(?<![:<\\])\b[a-z]{3,}", patterns.replace("(?:", " "))) | cues.FILLERS | cues.SOFT


def mend(word: str, names: set[str], a_name: bool) -> str | None:
    """`a_name` says that the word stands where a shop's name would, so only the ledger's `names` will do."""
    known = grammar_words() | lexicon().words
    if word in known or not word.isalpha() or not 3 <= len(word) <= 30:
        return None
    near = _near(word, names, short=False) + ([] if a_name else _near(word, known, short=True))
    best = sorted(other for cost, other in near if cost == min(near)[0])
    meanings = {frozenset(lexicon().of(stem(other))) or stem(other).rstrip("dt") for other in best}
    return best[0] if len(meanings) == 1 else None


def _near(word: str, others: Iterable[str], short: bool) -> list[tuple[float, str]]:
    # In a short word only swapped letters are a sure slip: "Aldo" is not "Aldi".
    allowed = 2 if len(word) >= 9 else 1.5 if len(word) >= 7 else 1 if len(word) >= 5 else 0.75 if short else 0.5
    candidates = (other for other in others if other[0] == word[0] and abs(len(other) - len(word)) <= 2)
    return [(cost, other) for other in candidates if 0 < (cost := _distance(word, other)) <= allowed]


def _distance(typed: str, meant: str) -> float:
    """Edits, by how often typists make them: a swap or a doubled letter is cheap, and another consonant is dear."""
    rows = [[0.75 * j for j in range(len(meant) + 1)]]
    for i, a in enumerate(typed, 1):
        row = [float(i)]
        for j, b in enumerate(meant, 1):
            change = 0 if a == b else 1 if {a, b} <= VOWELS else 1.25
            extra = 0.5 if typed[i - 2 : i - 1] == a else 1
            omitted = 0.5 if meant[j - 2 : j - 1] == b else 0.75
            cost = min(rows[-1][j - 1] + change, rows[-1][j] + extra, row[-1] + omitted)
            if i > 1 and j > 1 and (a, typed[i - 2]) == (meant[j - 2], b):
                cost = min(cost, rows[-2][j - 2] + 0.5)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
