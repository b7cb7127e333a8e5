"""Train the shipped reranker and reader: `python -m training.teach MIX OUT`. It needs a GPU with 80 GB.

A first reranker finds each question's hardest near misses. flan-t5-large learns from those, and then teaches both.
"""

import sys
from dataclasses import replace
from pathlib import Path

from situate.exchange.question_sets import read_set
from situate.models import adapter as adapters
from situate.models.catalog import LARGE_READER
from situate.train.evidence import Evidence
from situate.train.lessons import ALIKE, ASKED, Lesson, lessons_of
from situate.train.loop import fit
from situate.train.reader import Reading
from situate.train.recipes import DEFAULTS

RERANKER = replace(DEFAULTS["evidence"], device="cuda", questions=10_000, batch=64, against=5, epochs=3)
READER = replace(DEFAULTS["reader"], device="cuda", questions=10_000, batch=64, against=2, epochs=3)
TEACHER = replace(READER, batch=56, epochs=1, rate=6e-4, alignment=0)
TAUGHT = 6  # near misses of each lesson that the teacher judges


def harden(training: list[Lesson], held_out: list[Lesson], names: list[str], out: Path) -> None:
    first = Evidence(training, held_out, replace(RERANKER, epochs=1))
    fit(first, first.options, names, out / "first.safetensors")
    first.options = replace(first.options, alignment=0)
    first.harden([*training, *held_out], ASKED + ALIKE)


def teach(training: list[Lesson], held_out: list[Lesson], names: list[str], out: Path) -> None:
    teacher = Reading(training, held_out, TEACHER, LARGE_READER)
    fit(teacher, TEACHER, names, out / "teacher.safetensors")
    teacher.teach(teacher.training, TAUGHT)


def reader(training: list[Lesson], held_out: list[Lesson], names: list[str], out: Path) -> None:
    fit(Reading(training, held_out, READER), READER, names, out / "reader.safetensors")


def reranker(training: list[Lesson], held_out: list[Lesson], names: list[str], out: Path) -> None:
    """In other languages it has no reader beside it, so those lessons come twice."""
    recipe = Evidence(training + [own for own in training if not own.english], held_out, RERANKER)
    fit(recipe, RERANKER, names, out / "reranker.safetensors", adapters.read(out / "first.safetensors", recipe.name))


if __name__ == "__main__":
    mix, out = map(Path, sys.argv[1:])
    folders = sorted(mix.iterdir())
    parts = [lessons_of(read_set(folder), READER) for folder in folders]
    training, held_out = ([lesson for part in parts for lesson in part[n]] for n in (0, 1))
    for stage in harden, teach, reader, reranker:
        stage(training, held_out, [folder.name for folder in folders], out)
