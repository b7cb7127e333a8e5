"""The planner's rival on tables: the reader, trained to write the arithmetic over a table's figures.

    python benchmarks/program_head.py TRAIN_FOLDER DEV_FOLDER ADAPTER.safetensors

The folders are as for `table_arithmetic.py`, and TRAIN_FOLDER's questions also have a `derivation`. The adapter is
trained if it is not there. A program is run on decimals, and declined if it uses a figure that the table lacks.
"""

import ast
import operator
import random
import re
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path

import numpy as np
from table_arithmetic import is_exact

from situate.answer.prompts import DECLINE
from situate.models.catalog import READER, cache_folder
from situate.models.networks.pretrained import load_default
from situate.models.networks.t5 import Decoder
from situate.models.reader import Input, Reader
from situate.questions import read_set
from situate.train import loop
from situate.train.options import Options
from situate.train.reader import Lesson, Reading, frozen_reader, is_adapted

OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
CONSTANTS = {"1", "2", "3", "4", "5", "100"}
LONGEST = 1200  # characters of a table
FIGURE = re.compile(r"\d+(?:\.\d+)?")


class Head(Reading):
    """The reader's recipe, with programs for answers."""

    def __init__(self, data):
        self.reader, self.frozen = Reader(None), frozen_reader(cache_folder(READER) / "frozen")
        lessons = [
            Lesson([item], self.reader.tokenizer.encode(program).ids)
            for question, item in arithmetic(data)
            if (program := gold_program(question)) and is_grounded(program, item.text)
        ]
        random.Random(0).shuffle(lessons)
        self.training, self.held_out = lessons[24:], lessons[:24]
        self.frozen.fill(lesson.inputs[0].text for lesson in lessons)
        self.model = load_default(READER)
        self.network = Decoder(self.model)


def arithmetic(data):
    """Each question that asks for arithmetic, with the reader's input: its table, and then the question."""
    for question in data.questions:
        if question.fields["kind"] == "arithmetic":
            lines = data.documents[question.scope].text.splitlines()
            rows = [line.strip("| ") for line in lines if line.startswith("|") and "---" not in line]
            table = " ".join(bare(" ; ".join(rows)).split())[:LONGEST]
            text = f"{table}\nWrite the calculation: {question.text}"
            yield question, Input(text, [len(text)], [0.0])


def bare(text):
    return re.sub(r"(?<=\d),(?=\d{3})|\$", "", text)


def gold_program(question):
    """The derivation, mended where it leaves out or adds the step to a percentage."""
    written = re.sub(r"[\s%]", "", bare(question.fields["derivation"])).replace("[", "(").replace("]", ")")
    spellings = written.removesuffix("*100"), written, f"{written}*100", f"({written})*100"
    return next((program for program in spellings if is_right(program, question)), None)


def is_right(program, question):
    return (result := run(program)) is not None and is_exact(result, question.fields["answers"][0])


def is_grounded(program, text):
    return set(FIGURE.findall(program)) <= CONSTANTS | set(FIGURE.findall(text))


def run(program):
    def value(node):
        match node:
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](value(left), value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
        return Decimal(ast.unparse(node))

    with suppress(SyntaxError, KeyError, ArithmeticError):
        return value(ast.parse(program, mode="eval").body)
    return None


if __name__ == "__main__":
    train, dev, adapter = map(Path, sys.argv[1:])
    if not adapter.exists():
        head = Head(read_set(train))
        print(f"{len(head.training)} lessons", flush=True)
        loop.fit(head, Options(epochs=4, rate=2e-3, rank=16), [train.name], adapter, is_adapted)
    reader, results = Reader(adapter), []
    for question, item in arithmetic(read_set(dev)):
        written, _ = reader.generate(reader.encode([item]), DECLINE)
        runs = run(written.text) is not None and is_grounded(written.text, item.text)
        results.append((np.exp(written.logprobs.sum()) if runs else -1, is_right(written.text, question)))
    chances, right = np.array(results).T
    for least in (0, 0.1, 0.3, 0.5, 0.7, 0.9):
        exact, wrong = (100 * np.mean((chances >= least) & (right == wanted)) for wanted in (1, 0))
        print(
            f"{len(right)} questions, programs with a chance of {least} or more: exact {exact:.1f}, wrong {wrong:.1f}"
        )
