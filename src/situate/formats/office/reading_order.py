"""The order in which a person reads the shapes on a slide. A file stores them from the back to the front."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_MOST = 200  # shapes; more are a map or a diagram, and are read from the top down
_SLACK = 0.1  # of a box's size on each side, by which it may overlap its neighbour
_ACROSS, _DOWN = 0, 1


class Box(NamedTuple):
    number: int  # its place in the file
    start: tuple[float, float]  # across, and down
    size: tuple[float, float]


def reading_order(boxes: Sequence[Box]) -> list[Box]:
    """Cuts the slide along its empty strips, again and again."""
    if not 1 < len(boxes) <= _MOST:
        return _top_down(boxes)
    columns, rows = _strips(boxes, _ACROSS), _strips(boxes, _DOWN)
    if len(columns) > 1:
        parts = columns if len(rows) == 1 or _by_column(columns, rows) else rows
    elif len(rows) > 1:
        parts = rows[:1]
        for row in rows[1:]:  # rows that share a gutter stay together, below a banner or above a footnote
            if all(len(_strips(part, _ACROSS)) > 1 for part in (parts[-1], parts[-1] + row)):
                parts[-1] = parts[-1] + row
            else:
                parts.append(row)
    else:
        return _top_down(boxes)
    return [box for part in parts for box in reading_order(part)]


def _top_down(boxes: Sequence[Box]) -> list[Box]:
    return sorted(boxes, key=lambda box: (box.start[_DOWN], box.start[_ACROSS], box.number))


def _strips(boxes: Sequence[Box], axis: int) -> list[list[Box]]:
    strips: list[list[Box]] = []
    reach = 0.0
    for box in sorted(boxes, key=lambda box: box.start[axis] + _SLACK * box.size[axis]):
        end = box.start[axis] + (1 - _SLACK) * box.size[axis]
        if strips and box.start[axis] + _SLACK * box.size[axis] <= reach:
            strips[-1].append(box)
            reach = max(reach, end)
        else:
            strips.append([box])
            reach = end
    return strips


def _by_column(columns: list[list[Box]], rows: list[list[Box]]) -> bool:
    """A grid reads either way. Its author's order tells which, or else that cards are of one width and pairs not."""
    down, along = (all(_last(a) < _first(b) for a, b in pairwise(strips)) for strips in (columns, rows))
    if down != along:
        return down
    widths = [max(box.size[_ACROSS] for box in column) for column in columns]
    return min(widths) > 0.7 * max(widths) and (len(rows) == 2 or _gap(columns, _ACROSS) >= _gap(rows, _DOWN))


def _first(boxes: list[Box]) -> int:
    return min(box.number for box in boxes)


def _last(boxes: list[Box]) -> int:
    return max(box.number for box in boxes)


def _gap(strips: list[list[Box]], axis: int) -> float:
    return min(
        min(box.start[axis] for box in after) - max(box.start[axis] + box.size[axis] for box in before)
        for before, after in pairwise(strips)
    )
