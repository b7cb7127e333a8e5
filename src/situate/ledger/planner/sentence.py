"""A question as words that are crossed out as they are understood."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

TAKEN = "·"
MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    "|nov(?:ember)?|dec(?:ember)?"
)
NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
DIGITS = {word: str(number) for number, word in enumerate(NUMBERS, 2)}
SHORT = {
    **{"hw": "how", "wat": "what", "wht": "what", "u": "you", "btw": "between", "btwn": "between", "tot": "total"},
    **{"mo": "month", "mth": "month", "mos": "months", "wk": "week", "yr": "year", "yrs": "years", "qtr": "quarter"},
    **{"amt": "amount", "bal": "balance", "acct": "account", "txn": "transaction", "txns": "transactions"},
}
LETTERS = str.maketrans({"ø": "o", "ł": "l", "ı": "i", "đ": "d", "æ": "ae", "œ": "oe", "’": "'", "–": "-", "—": "-"})
TOKEN = re.compile(r"[#^]\w(?:[\w/.-]*\w)?|\w++(?::[\w-]+)+|\d++(?:[-./,]\d+)+|\w+|[$€£¥₹%&+,/<>-]")
# Why one asks says nothing of what is asked. The list is closed, since any other lead-in may hold a filter.
LEAD_IN = re.compile(
    "^(?:(?:im|i am|were|we are) )?(?:just )?(?:doing|working on|preparing|updating|reviewing|going through) "
    "(?:the|my|our|a) (?:budget|books|bookkeeping|accounts|finances|taxes|tax return)(?: [,-])?(?: so| and)? "
    "(?=(?:what|whats|how|when|which|who|where|can you|could you) )"
)
# Here "against" compares nothing.
SETTLING = re.compile(
    r"\b((?:much|what) (?:did|have) (?:i|we) pa(?:y|id)|(?:paid|booked)(?= against (?:\^|invoice))) against\b"
)
JOINERS = ("-", "&", "and", "+", "/")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold().translate(LETTERS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def tokens(text: str) -> list[str]:
    text = re.sub(r"(?<=\w)'s\b", "", fold(text))
    text = re.sub(r"'(\d\d)\b", r" 20\1", text).replace("'", "")
    return [DIGITS.get(token, token) for token in TOKEN.findall(text)]


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    """Only number and umlauts: a real stemmer would make "training" of "trains" and "booking" of "books"."""
    if len(word) > 3:
        word = re.sub(r"(?<!s)s$", "", word)
        word = re.sub(r"(x|ch|sh|ss|i)e$", r"\1", word)
    return re.sub(r"(?<=[aou])e", "", re.sub(r"y$", "i", word))


def key(words: Iterable[str]) -> str:
    """The same for "eating out", "EatingOut" and "eating-out"."""
    return "".join(stem(word) for word in words if word not in JOINERS)


@cache
def whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")


class Sentence:
    """Crossing out keeps the length, so a place means the same in `text` and in `original`."""

    def __init__(self, question: str) -> None:
        text = " ".join(SHORT.get(word, word) for word in tokens(re.sub(r"#(?= of )", "number", question)))
        text = SETTLING.sub(r"\1 towards", LEAD_IN.sub("", text))
        text = re.sub(rf"(?<!\S)({MONTH}) - (?=(?:{MONTH})(?!\S))", r"\1 to ", text)
        self.original = self.text = re.sub(r"(?<=[^\W\d]) - (?=[^\W\d])", " ", text)

    def take(self, pattern: str) -> list[re.Match[str]]:
        matches = list(whole(pattern).finditer(self.text))
        for match in matches:
            self.cross(*match.span())
        return matches

    def cross(self, start: int, end: int) -> None:
        self.text = self.text[:start] + TAKEN * (end - start) + self.text[end:]

    def take_before(self, place: int, pattern: str) -> re.Match[str] | None:
        if match := whole(f"(?:{pattern})(?= $)").search(self.text, max(place - 60, 0), place):
            self.cross(*match.span())
        return match

    def says(self, pattern: str) -> bool:
        return bool(whole(pattern).search(self.original))

    def before(self, place: int) -> str:
        return self.original[max(place - 60, 0) : place]

    def words(self) -> list[re.Match[str]]:
        return list(re.finditer(r"\S+", self.text))
