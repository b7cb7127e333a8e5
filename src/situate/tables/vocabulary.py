"""Questions and labels as comparable terms: stems, with one spelling for each year, quarter and month."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from situate.text.terms import terms

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
QUARTERS = ["q1", "q2", "q3", "q4"]
DAYS = [f"§{day}" for day in range(1, 32)]  # marked, so that the 5 of "5 May" is no figure
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "1st": 1, "2nd": 2, "3rd": 3, "4th": 4}
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS) + "|sept"
_SAME = {month[:3]: month for month in MONTHS} | {
    word: group[0]
    for group in map(
        str.split,
        (
            "september sept",
            "percent percentage pct %",
            "average mean avg",
            "total overall",
            "beginning opening start starting",
            "end ending closing",
            "expense expenditure expenditures",
            "revenue turnover",
            "quantity qty",
            *(f"{n} {name}" for n, name in enumerate(["one", "two", "three", "four", "five", "six"], 1)),
        ),
    )
    for word in group
}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\(\s?(?:\d{1,2}|[a-z]|i{2,3}|notes? [\w.]{1,5})\s?\)|\[\w{1,2}\]|\^\w{1,2}|[¹²³⁴⁵⁶⁷⁸⁹]|['’]s\b", " "),
        (r"(?<=[a-z]{3})\d(?:,\d)*\b", ""),  # a footnote's mark that has lost its height
        (r"\b((?:19|20)\d\d)\d\b", r"\1"),
        (r"\b(?:fy?|fiscal) ?['’]?(\d\d)\b", r"20\1"),
        (r"\b(19|20)\d\d ?/ ?(?:19|20)?(\d\d)\b(?!/)", r"\1\2"),
        (r"\b((?:19|20)\d\d)-(0[1-9]|1[0-2])(?:-(\d\d))?\b", lambda m: f"{MONTHS[int(m[2]) - 1]} {m[3] or ''} {m[1]}"),
        (rf"\b({_MONTH})\.? 0?([1-3]?\d)(?:st|nd|rd|th)?\b,?", r"\1 §\2 "),
        (rf"(?<!§)\b0?([1-3]?\d)(?:st|nd|rd|th)? ({_MONTH})\b", r"\2 §\1"),
        (rf"\b({'|'.join(_ORDINALS)})(?= (?:and|to) (?:the )?\w+ quarters?\b)", r"\1 quarter"),
        (rf"\b({'|'.join(_ORDINALS)}) quarters?\b", lambda m: f"q{_ORDINALS[m[1]]}"),
        (r"\bquarter ([1-4])\b|\b([1-4])q\b", lambda m: f"q{m[1] or m[2]}"),
        (r"\b(years?|periods?|months|weeks|quarters?)[ -]end(?:ed|ing)\b", r"\1"),
        (r"\b(?:year[ -]end|fys)\b", "year"),
        (r"\bas well as\b", "and"),
        (r"(?<!\S)[-−][$€£]?(?=\d)", "-"),
        (r"\bnon[- ]", "non"),
        (r"\bper cent\b", "percent"),
        (r"(?<=\d{4}) ?[-–—] ?(?=\d{4})", " through "),
        (r"(?<=\b[a-z])\.(?=[a-z]\b)", ""),
        (r"&", " and "),
    )
]
_TOKEN = re.compile(r"\bq[1-4]|§\d\d?|(?:(?<!\S)-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?|[^\W\d_]+|[%,]")
_YEAR = re.compile(r"(?:19|20)\d\d")


@lru_cache(1 << 14)
def term(word: str) -> str:
    word = _SAME.get(word, word)
    if word in MONTHS or word in QUARTERS or not word.isalpha():
        return word
    stems = terms(word, "en")
    return stems[0] if len(stems) == 1 else word


def term_set(words: str) -> frozenset[str]:
    return frozenset(map(term, words.split()))


def tokens(text: str) -> list[str]:
    text = text.lower()
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return _TOKEN.findall(text)


def is_year(word: str) -> bool:
    return bool(_YEAR.fullmatch(word))


# Words that never tell one cell from another.
GRAMMAR = term_set(
    """, a an the of in on at for to from by with and or as is are was were be been being do does did has have had
    what how much many that this these those it its their our we my i you me us there which between during across
    both among within into out up through versus vs compared comparison relative respect against than when
    please tell give show calculate compute find work determine can could would expressed express terms
    fiscal financial fy year years yearly annual period periods respective"""
)
# Words that a label may have and a question leave out, or the other way round.
LIGHT = term_set(
    """total amount value figure number balance level sum company group firm business table reported recorded
    dollar dollars usd eur euro thousand million billion m 000 unaudited all came come made make went go
    altogether together combined nominal absolute actual same due
    related earned incurred generated recognised recognized"""
)
# Words that change what is computed: only a label can account for one.
STRICT = term_set(
    """not no without excluding exclude except before after if assuming per top bottom highest lowest largest smallest
    maximum minimum most least more less greater above below under average median percent ratio proportion change
    increase decrease difference growth margin compound cagr times twice double half first last next previous prior
    other remaining each only plus minus adjusted should will expect forecast quarter quarterly month monthly day daily
    week weekly"""
)
DATES = frozenset(MONTHS + QUARTERS + DAYS)
TOTAL = term("total")
UNITS = term_set("dollar usd eur euro thousand million billion m")
_QUALIFIERS = term_set("net less add expense consolidated")
_NONE: frozenset = frozenset()
_ASIDE = re.compile(r"\([^()]*\)")
_TAIL = re.compile(r",| (?:from|attributable|for|to|at|under|related|included|net of) ", re.I)


@dataclass(frozen=True)
class Label:
    """The words that head a row, a column or a section."""

    text: str
    terms: frozenset[str]
    core: frozenset[str]  # what a question must mostly say to name it
    head: frozenset[str]  # the core up to the first comma or preposition
    pairs: frozenset[tuple[str, str]]
    years: frozenset[str]

    def named_by(self, words: frozenset[str]) -> bool:
        return len(self.core & words) >= 0.6 * len(self.core) or bool(self.head and self.head <= words)

    def unsaid(self, words: frozenset[str]) -> float:
        """How much of the label the words leave out."""
        minor = self.terms - self.core - self.years - DATES - words
        return len(self.core - words) + 0.1 * bool(minor) + 0.1 * len(minor & _QUALIFIERS)


def content(text: str) -> list[str]:
    return [word for word in map(term, tokens(text)) if word not in GRAMMAR]


@lru_cache(1 << 12)
def label(text: str) -> Label:
    text = text[:400]
    words = content(text)
    years = frozenset(filter(is_year, words))
    plain = _ASIDE.sub(" ", text)
    minor = LIGHT | DATES | years
    core = frozenset(content(plain)) - minor
    core = core - _QUALIFIERS or core
    head = core.intersection(content(_TAIL.split(plain)[0]))
    return Label(text, frozenset(words), core, head, frozenset(pairwise(words)), years)


def unread(text: str) -> Label:
    """A label that is only shown, and so needs no terms."""
    return Label(text, _NONE, _NONE, _NONE, _NONE, _NONE)
