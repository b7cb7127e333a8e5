"""Check the data, and run a recipe."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from situate.errors import SituateError
from situate.exchange.question_sets import QuestionSet, read_set
from situate.models import adapter as adapters
from situate.models import catalog
from situate.train.options import Options

# The settings that made the shipped adapters.
DEFAULTS = {
    "situated": Options(epochs=2, rate=1.5e-3),
    "evidence": Options(epochs=1, rate=1e-3, rank=16, alignment=0.2),
    "reader": Options(epochs=1, rate=1e-3, rank=16, alignment=0.05, questions=4000),
}
MODELS = {"situated": catalog.ENCODER, "evidence": catalog.RERANKER, "reader": catalog.READER}


def train(
    recipe: str, data: Sequence[Path], out: Path, encoder: bool = False, start: Path | None = None, **given: Any
) -> list[float]:
    """Write an adapter to `out`. With `encoder`, the evidence recipe trains the encoder's, and not the reranker's."""
    if encoder:
        recipe, given = "situated", {"alignment": 0.05} | given
    options = replace(DEFAULTS[recipe], **given)
    if out.suffix != ".safetensors" or not out.parent.is_dir():
        raise SituateError(f"cannot write an adapter to {out}: name a .safetensors file in a folder that exists")
    started = adapters.read(start, MODELS[recipe].name) if start else None
    sets = [_usable(path, read_set(path), recipe) for path in data]
    try:
        from situate.train import evidence, loop, reader, situated
    except ModuleNotFoundError as error:
        raise SituateError("training needs torch: install situate with its `torch` extra") from error

    names = [f"{path.resolve().parent.name}/{path.name}" for path in data]
    fit = partial(loop.fit, options=options, data=names, out=out, start=started)
    if recipe == "situated":
        return fit(situated.Situated(sets, options, _cache(catalog.ENCODER)))
    if recipe == "evidence":
        return fit(evidence.Evidence(sets, options, _cache(catalog.ENCODER)))
    with loop.in_bfloat16():
        return fit(reader.Reading(sets, options), chosen=reader.is_adapted)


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


def _cache(model: catalog.Model) -> Path:
    return catalog.cache_folder(model) / "frozen"
