"""Which way a comparison points. The reader can tell that two things differ, but hardly which of them is the higher.

Small recurrent networks, made by training/fit_direction.py. One finds the outcome and the two arms in the question.
The others read a sentence in which those are marked, so that they learn how comparisons are worded, and no subject.
"""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from situate.text.terms import term_of

WEIGHTS = Path(__file__).with_name("direction.safetensors")
_TABLE = (line.split(": ") for line in WEIGHTS.with_suffix(".txt").read_text("utf-8").splitlines())
WORDS = {kind: frozenset(words.split()) for kind, words in _TABLE}
READERS = ("a", "b", "c")  # networks whose outputs are averaged: each has few lessons, and errs in its own way
LONGEST = 120  # tokens of a sentence
MIRROR = 0.8  # the weight of the reading with the arms swapped: in doubt, a sentence speaks of the first arm
HEEDED = 0.7  # the networks' weight, beside the reader's, in whether there is a difference at all
SILENT = 0.7  # on the odds of "no difference": a sentence that misses the point also seems to report none


class Comparison(NamedTuple):
    outcome: tuple[str, ...]  # tokens
    first: tuple[str, ...]
    second: tuple[str, ...]

    @property
    def swapped(self) -> "Comparison":
        return Comparison(self.outcome, self.second, self.first)


def directed(question: str, chances: dict[str, float], evidence: Mapping[str, float]) -> dict[str, float]:
    """The reader's chances of some choices, mended where two of them are "higher" and "lower", or are the two arms."""
    signs, asked = {choice: sign_of(choice) for choice in chances}, sign_of(question)
    ups, downs = ([choice for choice in signs if signs[choice] == sign] for sign in (1, -1))
    if len(ups) == len(downs) == 1:
        comparison, up, down = compared(question), ups[0], downs[0]
    elif len(chances) == 2 and asked and _names_an_arm(question, list(chances), evidence):
        up, down = list(chances)[::asked]
        comparison = Comparison(tokens(question), *map(tokens, chances))
    else:
        return chances
    if not (total := sum(evidence.values())):
        return chances
    read = _sigmoid(np.array([log_odds(comparison, sentence) for sentence in evidence]))
    weights = np.array(list(evidence.values())) / total * read[:, 0]
    differs, higher = float(weights.sum()), float(weights @ read[:, 1] / weights.sum())
    others = max(1 - chances[up] - chances[down], 1e-9)
    left = (1 - HEEDED) * others + HEEDED * (1 - differs) if len(chances) > 2 else 0
    left = SILENT * left / (SILENT * left + 1 - left)
    mended = {choice: chance * left / others for choice, chance in chances.items()}
    return mended | {up: (1 - left) * higher, down: (1 - left) * (1 - higher)}


def _names_an_arm(question: str, arms: Sequence[str], evidence: Iterable[str]) -> bool:
    """Whether a sentence compares them: "which had more?" may also be answered by two figures far apart."""
    first, second = (_terms(tokens(arm)) for arm in arms)
    wanted, said = _terms(tokens(question)) - first - second, (tokens(sentence) for sentence in evidence)
    pointing = (_terms(words) for words in said if {*words} & (WORDS["up"] | WORDS["down"]))
    return any(held & (first ^ second) and held & wanted for held in pointing)


def tokens(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\d*\.\d+|\w+|[^\w\s]", text.lower())[:LONGEST])


def sign_of(text: str) -> int:
    """1 for a choice or a question that says "higher", -1 for "lower", else 0."""
    words = set(tokens(text))
    return 0 if words & WORDS["denial"] else bool(words & WORDS["up"]) - bool(words & WORDS["down"])


def compared(question: str) -> Comparison:
    words = tokens(question)
    roles = _network("roles", words, np.zeros((len(words), 0))).argmax(1)
    return Comparison(*(tuple(w for w, own in zip(words, roles, strict=True) if own == role) for role in (1, 2, 3)))


def log_odds(comparison: Comparison, sentence: str) -> tuple[float, float]:
    """That the sentence reports a difference; and, if so, that the first arm is the higher."""
    words = tokens(sentence)

    def read(own: Comparison) -> np.ndarray:
        outputs = [_network(name, words, marks(own, words)) for name in READERS]
        return np.mean([np.exp(out[:, 0] - np.logaddexp.reduce(out[:, 0])) @ out[:, 1:] for out in outputs], 0)

    (differs, higher), (differs_too, lower) = read(comparison), read(comparison.swapped)
    return float(differs + differs_too), float(higher - MIRROR * lower)


def marks(comparison: Comparison, words: Sequence[str]) -> np.ndarray:
    """[tokens, marks]. A word of direction in the outcome's own name, as in "weight gain", points nowhere."""
    outcome, first, second = map(_terms, comparison)
    control = bool(WORDS["control"] & {*comparison.second}) - bool(WORDS["control"] & {*comparison.first})
    pairs = {*zip(comparison.outcome, comparison.outcome[1:], strict=False)}
    rows, last = [], None
    for at, word in enumerate(words):
        term, before = term_of(word, "en") or word, words[max(at - 2, 0) : at]
        named = (*before[-1:], word) in pairs or tuple(words[at : at + 2]) in pairs
        side = _belongs(term, first, comparison.first) - _belongs(term, second, comparison.second)
        side = (side or -control * (word in WORDS["control"] - WORDS["denial"])) * (
            term not in outcome - first - second
        )
        p = rise = 0.0
        if re.fullmatch(r"\d*\.?\d+", word, re.ASCII):
            if "p" in before:
                p = 1.0 if float(word) < 0.05 or (float(word) == 0.05 and before[-1] not in "=>≥") else -1.0
            elif not side and term not in outcome and "±" not in before[-1:]:
                rise, last = float(np.sign(float(word) - last)) if last is not None else 0.0, float(word)
        way = (not named) * ((word in WORDS["up"]) - (word in WORDS["down"]))
        rows.append((side, abs(side), term in outcome, way, abs(way), p, rise, control))
    return np.array(rows, np.float32).reshape(-1, 8)


def known_as(word: str) -> str:
    """Words of direction are told apart by their marks, so that what is learned of "higher" holds for "lower"."""
    if word in WORDS["up"] | WORDS["down"]:
        return "<degree>" if word.endswith(("er", "st")) or word in ("more", "less") else "<change>"
    return "<number>" if word[-1].isdigit() and not word[0].isalpha() else word


def _terms(words: Sequence[str]) -> set[str]:
    return {term_of(word, "en") or (word if len(word) == 1 else "") for word in words if word[-1].isalnum()} - {""}


def _belongs(term: str, terms: set[str], words: Sequence[str]) -> bool:
    """As a word, or as its initials."""
    initials = "".join(word[0] for word in words if word.isalpha() and term_of(word, "en"))
    return term in terms or (len(term) > 1 and term.isalpha() and term in initials)


def _network(name: str, words: Sequence[str], marked: np.ndarray) -> np.ndarray:
    """[tokens, outputs] of a GRU that runs both ways, as torch defines it."""
    weights, vocabulary = _stored()
    embedded = weights[f"{name}.words.weight"][[vocabulary.get(known_as(word), 0) for word in words]]
    inputs, states = np.concatenate([embedded, marked], 1), []
    for way, step in (("l0", 1), ("l0_reverse", -1)):
        w_ih, w_hh, b_ih, b_hh = (
            weights[f"{name}.gru.{k}_{g}_{way}"] for k in ("weight", "bias") for g in ("ih", "hh")
        )
        own = [np.zeros(len(b_hh) // 3)]
        for given in (inputs @ w_ih.T + b_ih)[::step]:
            x, h = given.reshape(3, -1), (w_hh @ own[-1] + b_hh).reshape(3, -1)
            reset, keep = _sigmoid(x[:2] + h[:2])
            own.append(keep * own[-1] + (1 - keep) * np.tanh(x[2] + reset * h[2]))
        states.append(np.array(own)[1:][::step])
    return np.concatenate(states, 1) @ weights[f"{name}.out.weight"].T + weights[f"{name}.out.bias"]


def _sigmoid(x: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-x))


@cache
def _stored() -> tuple[dict[str, np.ndarray], dict[str, int]]:
    with safe_open(WEIGHTS, "numpy") as file:
        weights = {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
        return weights, {word: number for number, word in enumerate(json.loads(file.metadata()["vocabulary"]))}
