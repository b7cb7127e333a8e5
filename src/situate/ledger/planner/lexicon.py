"""Everyday words of money, and what they mean. The list is in lexicon.txt."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from situate.ledger.planner.sentence import key, tokens

# A word with two meanings is settled by its parent account: Car:Gas is fuel, and Home:Gas is not.
PARENTS = {
    "fuel": {"car", "van", "transport", "travel"},
    "natural gas": {"housing", "utilities", "energy", "household", "bills", "premises"},
    "rent": {"housing", "premises", "office", "household", "bills"},
    "leasing": {"car", "van", "transport", "equipment", "electronics"},
}
DEPENDANTS = ("pets", "dog", "cat", "children")  # their food and their doctor are not the asker's
DOLLARS = ("USD", "CAD", "AUD", "NZD", "SGD", "HKD")
CURRENCIES = {
    r"us dollars?": ("USD",),
    r"canadian dollars?": ("CAD",),
    r"australian dollars?": ("AUD",),
    r"dollars?|bucks|\$": DOLLARS,
    r"euros?|€": ("EUR",),
    r"(?:british )?pounds?(?: sterling)?|sterling|quid|£": ("GBP",),
    r"(?:japanese )?yen|¥": ("JPY",),
    r"(?:swiss )?francs?": ("CHF",),
    r"rupees?|₹": ("INR",),
    r"yuan|renminbi|rmb": ("CNY",),
    r"kron(?:a|e|or|er)|crowns": ("SEK", "NOK", "DKK", "ISK", "CZK"),
    r"pesos?": ("MXN", "ARS", "CLP", "COP", "PHP"),
    r"zlotys?": ("PLN",),
    r"reais": ("BRL",),
    r"baht": ("THB",),
    r"forints?": ("HUF",),
    r"rand": ("ZAR",),
}


@dataclass(frozen=True)
class Lexicon:
    meanings: dict[str, set[str]]  # by a phrase's key
    parts: dict[str, list[str]]
    words: frozenset[str]

    def of(self, phrase_key: str) -> set[str]:
        return self.meanings.get(phrase_key, set())

    def of_compound(self, word: str) -> set[str]:
        """The meanings inside a word that is written as one, such as "Autoversicherung"."""
        for cut in range(3, len(word) - 4):
            if tail := self.of(key([word[cut:]])):
                return tail | self.of(key([word[:cut]]))
        return set()


@cache
def lexicon() -> Lexicon:
    meanings: dict[str, set[str]] = defaultdict(set)
    parts, words = {}, set()
    for line in files(__package__).joinpath("lexicon.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            continue
        phrases, _, members = line.partition(" > ")
        name, _, others = phrases.partition(":")
        parts[name] = members.split(", ") if members else []
        for phrase in filter(None, map(tokens, [name, *others.split(",")])):
            meanings[key(phrase)].add(name)
            words.update(phrase)
    return Lexicon(dict(meanings), parts, frozenset(words))
