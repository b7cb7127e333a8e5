"""Slips of the finger. A word is mended only when it is unknown, and one known word is nearest."""

from collections.abc import Iterable
from itertools import pairwise

from situate.ledger.planner.cues import SOFT, is_grammar
from situate.ledger.planner.lexicon import lexicon
from situate.ledger.planner.sentence import stem

VOWELS = set("aeiouy")
NEIGHBOURS = {
    frozenset(pair) for row in ("qwertyuiop", "asdfghjkl", "zxcvbnm", "cs", "ck", "sz") for pair in pairwise(row)
}
# By length. A short word with another vowel is often another word: "still" is not "stall".
LEEWAY = {5: 1, 6: 1.25, 7: 1.5, 8: 1.5}
# Only these words of grammar are mended: a real word taken for a filler would be dropped from the question.
GRAMMAR = frozenset(
    """
    january february march april june july august september october november december month months monthly quarter
    year years week weeks yesterday today since until before after previous between second third fourth half
    beginning last first latest recent how much many what when which did the and was this spend spent spending
    expenses earn earned income paid received balance account transactions purchases payments dollars euros pounds
    total altogether overall average biggest largest highest smallest cheapest lowest expensive difference compared
    percent percentage increase decrease excluding including except separate separately currencies converted
    category categories breakdown refund refunds transfer transferred amount money times please thanks ratio trip
    everything across number
    """.split()  # noqa: SIM905
)


def mend(word: str, names: set[str], preposition: str) -> str | None:
    """After "at" only one of the ledger's `names` will do, and after "on" no word that would leave it dangling."""
    if word in GRAMMAR | SOFT or is_grammar(word) or not word.isalpha() or not 3 <= len(word) <= 30:
        return None
    if word in lexicon().words or lexicon().of(stem(word)):
        return None
    # In a short name only swapped or doubled letters are a sure slip: "Aldo" is not "Aldi".
    allowed = 2 if len(word) >= 9 else LEEWAY.get(len(word), 0.5)
    near = _near(word, names, allowed)
    if preposition != "at":
        near += _near(word, lexicon().words, allowed) + _near(word, GRAMMAR, max(allowed, 0.75))
    if preposition in ("at", "on"):
        near = [(cost, other) for cost, other in near if other == "average" or not is_grammar(other)]
    best = sorted(other for cost, other in near if cost == min(near)[0])
    meanings = {frozenset(lexicon().of(stem(other))) or stem(other).rstrip("dt") for other in best}
    return best[0] if len(meanings) == 1 else None


def _near(word: str, others: Iterable[str], allowed: float) -> list[tuple[float, str]]:
    candidates = (
        other for other in others if len(other) > 2 and other[0] == word[0] and abs(len(other) - len(word)) <= 2
    )
    return [(cost, other) for other in candidates if 0 < (cost := _distance(word, other)) <= allowed]


def _distance(typed: str, meant: str) -> float:
    """Edits, by how often typists make them: a swap or a doubled letter is cheap, and a far key is dear."""
    rows = [[0.75 * j for j in range(len(meant) + 1)]]
    for i, a in enumerate(typed, 1):
        row = [float(i)]
        for j, b in enumerate(meant, 1):
            change = 0 if a == b else 1 if {a, b} in NEIGHBOURS else 1.25 if {a, b} <= VOWELS else 2
            extra = 0.5 if typed[i - 2 : i - 1] == a else 1
            omitted = 0.5 if meant[j - 2 : j - 1] == b else 0.75
            cost = min(rows[-1][j - 1] + change, rows[-1][j] + extra, row[-1] + omitted)
            if i > 1 and j > 1 and (a, typed[i - 2]) == (meant[j - 2], b):
                cost = min(cost, rows[-2][j - 2] + 0.5)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
