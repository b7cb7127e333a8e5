"""Choose the stretches of a document that the encoder trains on."""

import random
from collections.abc import Sequence

import numpy as np

from situate.models.window import Window, windows
from situate.train.examples import Source

BLOCK = 4  # passages; blocks are cut without regard to the evidence, so that a passage's place in one tells nothing


def runs(source: Source, seed: int) -> list[range]:
    """The blocks with evidence, those that best match each question's terms, and one at random. Adjacent ones join."""
    count = len(source.passages)
    blocks = {number // BLOCK for example in source.examples for number in example.positives}
    for example in (*source.examples, *source.unanswered):
        best = [number // BLOCK for number in np.argsort(-source.matches(example.question.text), kind="stable")]
        blocks.add(next((block for block in best if block not in blocks), best[0]))
    blocks.add(random.Random(f"{seed} {source.doc}").randrange(count) // BLOCK)
    found: list[range] = []
    for start in sorted(int(block) * BLOCK for block in blocks):
        first = found.pop().start if found and found[-1].stop == start else start
        found.append(range(first, min(start + BLOCK, count)))
    return found


def windows_of(source: Source, stretches: Sequence[range], reach: int) -> list[Window]:
    texts = [(source.contents[r.start : r.stop], source.headings[r.start : r.stop]) for r in stretches]
    return [parts for contents, headings in texts for parts in windows(contents, headings, reach)]
