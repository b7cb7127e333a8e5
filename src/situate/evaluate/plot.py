"""Quality by the position of the evidence, as a picture."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from situate.errors import SituateError
from situate.evaluate.summary import THIRDS, Summary

_TITLES = {"found": "Evidence found (%)", "ndcg": "nDCG@10 (%)"}
_MARKERS = "osD^vP"


def check(file: Path) -> None:
    if file.suffix.lower() not in (".png", ".svg", ".pdf") or not file.parent.is_dir():
        raise SituateError(f"cannot plot to {file}: name a .png, .svg or .pdf file in a folder that exists")
    if not find_spec("matplotlib"):
        raise SituateError("the plot needs matplotlib: install situate with its `eval` extra")


def draw(file: Path, summaries: Sequence[Summary]) -> None:
    """A panel for each measure, and a line for each setting. A flat line is fair to every position."""
    from matplotlib.figure import Figure

    measures = [measure for measure in _TITLES if any(measure in summary.by_position for summary in summaries)]
    if not measures:
        raise SituateError(
            'there is nothing to plot: it takes a search, and "evidence" in every third of the documents'
        )
    figure = Figure((5.5 * len(measures), 4 + 0.22 * len(summaries)), layout="constrained")
    for axes, measure in zip(figure.subplots(1, len(measures), squeeze=False)[0], measures, strict=True):
        for number, summary in enumerate(summaries):
            if figures := summary.by_position.get(measure):
                counts = summary.thirds[measure]
                label = f"{summary.setting[:50]}: PSI {figures['psi']:.2f}".replace("$", r"\$")
                style = f"C{number % 10}{_MARKERS[number % len(_MARKERS)]}-"
                axes.plot([figures[third] for third in THIRDS], style, label=label, clip_on=False, fillstyle="none")
        axes.set_xticks(range(3), [f"{third} (n = {counts[third]})" for third in THIRDS])
        axes.set(title=_TITLES[measure], xlabel="The third of its document that holds the evidence")
        axes.set(xlim=(-0.25, 2.25), ylim=(0, 100))
        axes.grid(axis="y", alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
        axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), frameon=False)
    figure.savefig(file, dpi=130)
