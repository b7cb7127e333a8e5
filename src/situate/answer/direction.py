"""Which way a comparison points. The reader can tell that two things differ, but hardly which of them is the higher."""

import re
from collections.abc import Sequence
from itertools import pairwise

from situate.text.terms import terms

_UP = (
    r"increas\w*|higher|greater|more|longer|larger|bigger|elevat\w+|enhanc\w+|"
    r"rais\w+|rose|rise[sn]?|prolong\w*|up|gain\w*|stronger|heavier"
)
_DOWN = (
    r"decreas\w*|lower\w*|less\w*|fewer|shorte\w+|smaller|reduc\w+|declin\w+|fell|falls?|"
    r"drop\w*|down|diminish\w*|attenuat\w+|suppress\w+|prevent\w*|weaker|lighter|earlier"
)
_WORD = re.compile(rf"(?i)(?<![\w-])(?<!or )(?:(?P<up>{_UP})|{_DOWN})\b(?! than \d| (?:or|to) \d)")
_DENIAL = re.compile(r"(?i)\b(?:no|not|neither|never)\b")
_AGAINST = r"\b(?:than|compared (?:to|with)|in comparison (?:to|with)|relative to|versus|vs\b\.?|against|over)"
_ARMS = [
    re.compile(r"(?is).*\bbetween (?P<first>.+) and (?P<second>.+)"),
    re.compile(r"(?is).*\bcompare (?P<first>.+?) (?:with|to|and) (?P<second>.+?)(?: on .*| for .*)?$"),
    re.compile(rf"(?is).*\b(?:with|on|in|after|among|of) (?P<first>.+?){_AGAINST}(?P<second>.+?)(?: for .*)?$"),
    re.compile(rf"(?is)(?P<first>.+?)(?:{_AGAINST}|compare with)(?P<second>.+?)(?: on .*| for .*)?$"),
]
_CONTROL = re.compile(r"(?i)\b(?:placebo|controls?|sham|usual|standard|saline|conventional|baseline|no|none|nothing)\b")
_CLAUSE = re.compile(r"(?i);|\.\s|,? (?:but|whereas|while|although)\b")


def opposites(choices: Sequence[str]) -> tuple[str, str] | None:
    """The one choice that says "higher" and the one that says "lower", if there is such a pair."""
    signs = [0 if _DENIAL.search(choice) else _sign(choice) for choice in choices]
    return (choices[signs.index(1)], choices[signs.index(-1)]) if signs.count(1) == signs.count(-1) == 1 else None


def direction(question: str, sentence: str) -> int:
    """1 if the sentence puts the question's first arm above its second, -1 if below, and 0 if it does not say."""
    arms = next((found for pattern in _ARMS if (found := pattern.match(question))), None)
    first, second = (arms["first"], arms["second"]) if arms else (question, "")
    subject = question.replace(first, " ").replace(second, " ") if arms and arms.start("first") else question
    sentence = _without_outcome(sentence, subject)
    clauses = [clause for clause in _CLAUSE.split(sentence) if _WORD.search(clause)]
    if not clauses:
        return 0
    clause = max(clauses, key=lambda clause: len(_terms(clause) & _terms(subject)))
    own = [(1 if found["up"] else -1, found) for found in _WORD.finditer(clause)]
    sign, word = own[0]
    if len(own) > 1 and _is_degree(word, own[1][1]):
        sign *= own[1][0]
    return sign * _orientation(clause, first, second)


def which(question: str, choices: Sequence[str], sentence: str) -> str | None:
    """For "which had more?", the one of two arms that the sentence says had more, if it names either."""
    if len(choices) != 2 or not re.match(r"(?i)\W*(?:which|who)\b", question):
        return None
    first, second = choices
    if not (_terms(first) ^ _terms(second)) & _terms(sentence) or not _terms(question) & _terms(sentence):
        return None
    sign = _sign(question) * direction(f"{question} between {first} and {second}", sentence)
    return choices[sign < 0] if sign else None


def _without_outcome(sentence: str, subject: str) -> str:
    """A word of direction in the outcome's own name, as in "weight gain" or "lower back pain", points nowhere."""
    words = re.findall(r"\w+", subject)
    for pair in pairwise(words):
        if any(map(_WORD.fullmatch, pair)) and all(map(_terms, pair)):
            kept = " ".join(word for word in pair if not _WORD.fullmatch(word))
            sentence = re.sub(rf"(?i)\b{pair[0]}\W+{pair[1]}\b", kept, sentence)
    return sentence


def _is_degree(word: re.Match[str], after: re.Match[str]) -> bool:
    """Whether two words make one, as in "a greater reduction" and "fell more"."""
    degrees = ("greater", "more", "larger", "bigger", "higher", "less", "smaller")
    if word[0].lower() in degrees:
        return after.start() - word.end() < 15 and after[0].lower() not in degrees
    return after[0].lower() in degrees and after.start() - word.end() < 20 and word[0].lower() not in degrees


def _orientation(clause: str, first: str, second: str) -> int:
    """1 if the clause speaks of the first arm against the second, and -1 if the other way round."""
    own, other = _terms(first) - _terms(second), _terms(second) - _terms(first)
    control = bool(_CONTROL.search(second)) - bool(_CONTROL.search(first))

    def side(text: str) -> float:
        found = _terms(text)
        return bool(found & own) - bool(found & other) - control * bool(_CONTROL.search(text))

    against = re.search(rf"(?i){_AGAINST}(?!\W*\d)[^,;(]*", clause)
    reference = against[0] if against else ""
    vote = side(clause.replace(reference, " ") if reference else clause) - side(reference) + control / 2
    return -1 if vote < 0 else 1


def _sign(text: str) -> int:
    return sum({1 if found["up"] else -1 for found in _WORD.finditer(text)})


def _terms(text: str) -> set[str]:
    return set(terms(text, "en"))
