"""The questions that weights are fitted on: those that the benchmarks leave for it, and some on kept-out texts."""

from pathlib import Path

from benchmarks.samples import DEV, Drawn, Sample, drawn
from training import sets

SAMPLES = {
    "strangers": Sample("lay/train/queries.jsonl", 421, 0, sets.is_kept_out),
    "written": Sample("queries.jsonl", 150, 0),  # more questions on those of them that are not in English
    **DEV,
}


def opened(name: str, data: Path, indexes: Path) -> Drawn:
    folder = indexes / name
    if name == "written":
        sets.write(folder, *sets.written(sets.WRITTEN / "on-lay.jsonl", data, kept_out=True))
    return drawn(SAMPLES[name], folder if name == "written" else data, folder)
