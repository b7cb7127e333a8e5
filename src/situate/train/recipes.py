"""Check the data, and run a recipe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from situate.errors import SituateError
from situate.exchange.question_sets import QuestionSet, read_set
from situate.models import adapter as adapters
from situate.models import catalog, roles
from situate.models.reranker import ADAPTER
from situate.train.lessons import lessons_of
from situate.train.options import Options

DEFAULTS = {
    "situated": Options(epochs=2, rate=1.5e-3),
    "evidence": Options(epochs=1, rate=1e-3, rank=32, alignment=0.2, against=2),
    "reader": Options(epochs=1, rate=1e-3, rank=16, alignment=0.05, against=1, questions=4000),
}
SORTED = 4  # near misses of each question are first sorted by the shipped reranker
MODELS = {"situated": catalog.ENCODER, "evidence": catalog.RERANKER, "reader": catalog.READER}


def train(
    recipe: str, data: Sequence[Path], out: Path, encoder: bool = False, start: Path | None = None, **given: Any
) -> list[float]:
    """Write an adapter to `out`. With `encoder`, the evidence recipe trains the encoder's, and not the reranker's."""
    if encoder:
        recipe, given = "situated", {"alignment": 0.05} | given
    options = replace(DEFAULTS[recipe], **given)
    if recipe == "situated" and options.device != "cpu":
        raise SituateError("the encoder trains from a cache on the CPU: leave out --device")
    if out.suffix != ".safetensors" or not out.parent.is_dir():
        raise SituateError(f"cannot write an adapter to {out}: name a .safetensors file in a folder that exists")
    started = adapters.read(start, MODELS[recipe].name) if start else None
    sets = [_usable(path, read_set(path), recipe) for path in data]
    try:
        from situate.train import evidence, loop, reader, situated
    except ModuleNotFoundError as error:
        raise SituateError("training needs torch: install situate with its `torch` extra") from error

    roles.check_device(options.device)
    names = [f"{path.resolve().parent.name}/{path.name}" for path in data]
    fit = partial(loop.fit, options=options, data=names, out=out, start=started)
    if recipe == "situated":
        return fit(situated.Situated(sets, options, catalog.cache_folder(catalog.ENCODER) / "frozen"))
    parts = [lessons_of(own, options) for own in sets]
    training, held_out = ([lesson for part in parts for lesson in part[n]] for n in (0, 1))
    learner = (evidence.Evidence if recipe == "evidence" else reader.Reading)(training, held_out, options)
    if options.negatives == "ranked":
        judge = evidence.Evidence([], [], replace(DEFAULTS["evidence"], device=options.device))
        loop.adapt(judge, judge.options, adapters.read(ADAPTER, judge.name))
        judge.harden([*learner.training, *learner.held_out], max(SORTED, options.against + 1))
    return fit(learner)


def _usable(path: Path, data: QuestionSet, recipe: str) -> QuestionSet:
    usable = [
        q for q in data.questions if any(grade > 0 and doc in data.documents for doc, grade in q.relevant.items())
    ]
    if not usable:
        raise SituateError(f'{path} marks no evidence: give its questions "evidence" spans, or add qrels/test.tsv')
    for question in data.questions:
        for name in ("answers", "wordings"):
            texts = question.fields.get(name) or []
            if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
                raise SituateError(f'{path}, line {question.line}: write "{name}" as a list of texts')
    for question in usable if recipe == "reader" else ():
        if question.choices and question.fields.get("label") not in question.choices:
            raise SituateError(f'{path}, line {question.line}: give it a "label" that is one of its choices')
    return data
