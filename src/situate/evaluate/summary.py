"""From each question's scores to a setting's figures: means, results by position, and paired tests."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, harmonic_mean

import numpy as np

THIRDS = ("first", "middle", "last")
BY_POSITION = ("found", "ndcg")
MEASURES = (
    *("found", "top1", "ndcg", "recall", "mrr", "em", "f1", "chosen", "cited", "declined", "refused", "jury"),
    *("marked", "token_f1", "iou_f1", "comprehensiveness", "comprehensiveness_random"),
    *("sufficiency", "sufficiency_random"),
)
_FLIPS = 10_000

Scores = Mapping[str, Mapping[int, float]]  # of each measure, for each question that has it


@dataclass(frozen=True)
class Summary:
    """Figures are percentages, but for `jury` (0 to 3), `psi` and `p`."""

    setting: str
    questions: int
    measures: dict[str, float]
    counts: dict[str, int]  # the questions behind each measure
    p: dict[str, float]  # against the first setting that has the measure
    by_position: dict[str, dict[str, float]]
    thirds: dict[str, dict[str, int]]  # the questions behind each figure by position


def summarise(name: str, scores: Scores, earlier: Sequence[Scores], thirds: Mapping[int, int]) -> Summary:
    own = {measure: scores[measure] for measure in MEASURES if measure in scores}
    p = {}
    for measure, values in own.items():
        baseline = next((other[measure] for other in earlier if measure in other), {})
        if differences := [value - baseline[number] for number, value in values.items() if number in baseline]:
            p[measure] = round(paired_p(differences), 4)
    grouped = {
        measure: [[v for number, v in own[measure].items() if thirds.get(number) == third] for third in range(3)]
        for measure in BY_POSITION
        if measure in own
    }
    grouped = {measure: groups for measure, groups in grouped.items() if all(groups)}
    return Summary(
        name,
        len({number for values in own.values() for number in values}),
        {m: round(fmean(values.values()) * (1 if m == "jury" else 100), 4) for m, values in own.items()},
        {measure: len(values) for measure, values in own.items()},
        p,
        {measure: by_position([fmean(group) for group in groups]) for measure, groups in grouped.items()},
        {measure: dict(zip(THIRDS, map(len, groups), strict=True)) for measure, groups in grouped.items()},
    )


def by_position(means: Sequence[float]) -> dict[str, float]:
    """PSI, the position sensitivity index, is 0 when every third does equally well."""
    figures = dict(zip(THIRDS, means, strict=True)) | {"harmonic_mean": harmonic_mean(means)}
    psi = 1 - min(means) / max(means) if max(means) else 0.0
    return {name: round(100.0 * value, 4) for name, value in figures.items()} | {"psi": round(psi, 4)}


def paired_p(differences: Sequence[float]) -> float:
    """Fisher's randomisation test, two-sided: how often signs flipped at random give a sum as far from 0.

    It is exact for up to 13 differences that are not 0, and seeded beyond.
    """
    changes = np.array([difference for difference in differences if difference], float)
    seen, count = abs(changes.sum()) - 1e-9, len(changes)
    if 2**count <= _FLIPS:
        signs = 1 - 2 * (np.arange(2**count)[:, None] >> np.arange(count) & 1)
        return float(np.mean(np.abs(signs @ changes) >= seen))
    draws = np.random.default_rng(0)
    sums = np.concatenate([draws.choice([-1.0, 1.0], (100, count)) @ changes for _ in range(_FLIPS // 100)])
    return float((1 + np.sum(np.abs(sums) >= seen)) / (1 + _FLIPS))
