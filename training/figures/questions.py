"""The templates of questions.txt, filled in for made-up ledgers and sheets."""

import random
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from situate.figures.outcome import Outcome, compute
from situate.figures.plan.planner import gist
from situate.figures.program import ProgramError, parse
from situate.figures.refusal import Refusal
from situate.figures.relation import Relation
from training.figures.ledger import ledger_source
from training.figures.problems import MOST_WRONG, TODAY, Problem, problem
from training.figures.sheets import sheet_sources
from training.figures.slots import Slots

# Questions from each line of a section.
ROUNDS = {"ledger": 16, "records": 20, "jobs": 16, "budget": 8, "staff": 16, "stock": 8, "bank": 16, "broker": 10}
ROUNDS |= {"till": 12, "matrix": 20}

SLOT = r"<([\w!&+=]+)>"
BEFORE = "{||||||||||||can you tell me|show me|i'm curious,|quick question:|please give me|hey}"
AFTER = "{|||||||||||||||please|roughly|again|according to the data|as recorded}"
ABSENT = "zephyr legal warranty royalties kestrel oslo severance chemistry commission acme margin tuition lyra".split()  # noqa: SIM905


def generated_problems() -> Iterator[Problem]:
    rng, section = random.Random(0), ""
    sources = {"ledger": [ledger_source(rng) for _ in range(3)], **sheet_sources(rng)}
    for number, line in enumerate(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()):
        section = line.strip("[]") if line.startswith("[") else section
        wordings, arrow, program = line.partition(" => ")
        for turn in range(ROUNDS[section] * (3 if program == "-" else 1) if arrow else 0):
            tables, draw = rng.choice(sources[section])
            slots = draw() | {"Z": (rng.choice(ABSENT), "")}
            if not slots.keys() >= set(re.findall(SLOT, line)):
                continue
            question = " ".join(_filled(_chosen(f"{BEFORE} {wordings} {AFTER}", rng), slots, 0).split())
            if (wanted := _answer(tables[0], _filled(program, slots, 1))) is not None or program == "-":
                made = problem(f"{number} {turn % 5}", question, tables, partial(_same, wanted))
                yield from [made._replace(scored=made.kind not in MOST_WRONG)] * (
                    any(made.good) or not wanted
                )  # what no candidate computes is no cause for doubt


def _chosen(pattern: str, rng: random.Random) -> str:
    while match := re.search(r"\{([^{}]*)\}", pattern):
        pattern = pattern[: match.start()] + rng.choice(match[1].split("|")) + pattern[match.end() :]
    return pattern


def _filled(text: str, slots: Slots, side: int) -> str:
    return re.sub(SLOT, lambda slot: slots[slot[1]][side], text)


def _answer(relation: Relation, program: str) -> Outcome | None:
    program = re.sub(r"(?<=[(\[]), |, (?=[,)\]])", "", re.sub(r", (?=[,)\]])", "", program))
    program = (
        re.sub(r"\b(?!abs|add|share|greater|lesser|subtract|ratio|percent_change)(\w+)\(", r"\1(table=1, ", program)
        if relation.table
        else program
    )
    try:
        outcome = compute(relation, parse(program), TODAY) if program != "-" else None
    except ProgramError as error:
        if "divides" not in str(error) and "currency" not in str(error):
            raise
        return None
    return (
        outcome
        if outcome and not isinstance(outcome.value, Refusal) and all(own.rows or own.lines for own in outcome.results)
        else None
    )


def _same(wanted: Outcome | None, outcome: Outcome) -> bool:
    return wanted is not None and gist(outcome.value) == gist(wanted.value)
