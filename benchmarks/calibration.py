"""What attention calibration does to whole-document vectors: nDCG@10, by the third that holds the evidence."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from situate.exchange.question_sets import read_set
from situate.models import roles
from situate.models.calibration import Calibration

STRENGTHS = (0, 0.25, 0.5, 0.7, 1)


def table(data: Path, _indexes: Path) -> Iterator[list[str]]:
    positions, encoder = read_set(data / "positions/dev"), roles.encoder(adapter="none")
    texts = {doc: document.text for doc, document in positions.documents.items()}
    spans = [question.evidence[0] for question in positions.questions]
    thirds = np.array([min(2, int(1.5 * (span.start + span.end) / len(texts[span.doc]))) for span in spans])
    gold = np.array([list(texts).index(span.doc) for span in spans])
    asked = encoder.plain([question.text for question in positions.questions], query=True)
    yield ["strength", "first third", "middle", "last third", "gap"]
    for strength in STRENGTHS:
        scores = asked @ encoder.plain(list(texts.values()), Calibration(strength)).T
        ranks = 1 + (scores > scores[np.arange(len(gold)), gold, None]).sum(1)
        gains = 100 * (ranks <= 10) / np.log2(1 + ranks)
        means = [gains[thirds == third].mean() for third in range(3)]
        yield [str(strength), *(f"{own:.0f}" for own in (*means, 100 * (1 - min(means) / max(means))))]
