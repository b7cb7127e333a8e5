"""Writes the values of a form's fields beside their printed labels, and sets a page's comments in their places."""

import re
from bisect import bisect_left, bisect_right
from operator import attrgetter

from situate.formats.pdf.annotations import TICKED, UNTICKED, Annotations, FormField
from situate.formats.pdf.parts import Inset, PageText, TextSpan
from situate.formats.pdf.wording import is_figure
from situate.text.terms import letters

_BLANK = re.compile(r" ?(?:_{2,}|…) ?")  # dots have become one ellipsis by now
_BOX = re.compile("^[☐□❏❑○◯] ?")
_LINE = 12  # points
_baseline = attrgetter("baseline")


def annotate(sheet: PageText, annotations: Annotations) -> None:
    if not annotations.fields and not annotations.comments:
        return
    form = _Form(sheet, [field._replace(box=sheet.upright(field.box)) for field in annotations.fields])
    for field in form.fields:
        if field.value:
            form.fill(field)
    printed = letters("".join(span.text for span in sheet.spans))
    for box, text, typed in annotations.comments:
        box = sheet.upright(box)
        if typed and form.fill_blank(FormField(box, text)):
            continue
        copied = len(text) > 20 and letters(text) in printed  # some programs store the words that are highlighted
        if not copied:
            sheet.insets.append(Inset(box, comment=text))
    for order, span in enumerate(sheet.spans):
        span.order = order


class _Form:
    def __init__(self, sheet: PageText, fields: list[FormField]) -> None:
        self.fields = sorted(fields, key=lambda field: (field.box[1], field.box[0]))
        self._tops = [field.box[1] for field in self.fields]
        self._sheet = sheet
        self._printed = sorted(sheet.spans, key=_baseline)
        self._size = sorted(span.size for span in sheet.spans)[len(sheet.spans) // 2] if sheet.spans else 10.0
        self._labels = {id(span): (span.text, span.left, span.right) for span in sheet.spans}  # before any is filled

    def fill(self, field: FormField) -> None:
        left, top, right, bottom = field.box
        row = self._row(field)
        before = self._label_before(field, row)
        if field.value in (TICKED, UNTICKED):
            after = next((span for span in row if span.left >= left - 2), None)
            if after and after.left - right < 2 * after.size and not self._between(field, right, after.left):
                after.text, after.left, after.filled = f"{field.value} {_BOX.sub('', after.text)}", left, True
                return
        if self._write_inside(field, row):
            return
        if not self._is_cell(field) and (label := before or self._label_above(field)):
            text = label.text.rstrip("…_ ")
            label.text = f"{text}{':' * (text[-1:].isalnum() and not self._runs_on(field, row))} {field.value}"
            label.right, label.filled = max(label.right, right) if before else label.right, True
            return
        named = bool(field.name) and not self._is_cell(field)
        baseline = row[0].baseline if row else min(top + _LINE, (top + bottom) / 2 + 0.3 * self._size)
        span = TextSpan(
            f"{field.name}: " * named + field.value, left + 1, right - 1, baseline, self._size, filled=named
        )
        self._sheet.spans.append(span)

    def fill_blank(self, field: FormField) -> bool:
        """Text that was typed onto the page is a value where it stands on a blank, or after a colon."""
        row = self._row(field)
        label = self._label_before(field, row)
        blank = any(span.left < field.box[0] + _LINE < span.right and _BLANK.search(span.text) for span in row)
        if found := blank or bool(label and label.text.endswith((":", "："))):
            self.fill(field)
        return found

    def _row(self, field: FormField) -> list[TextSpan]:
        """The printed line that the field stands in, or the first one beside a tall field."""
        _, top, _, bottom = field.box
        beside = self._spans(top + 2, min(bottom, top + 2.5 * _LINE) + 3)
        middle = min((top + bottom) / 2, top + _LINE) + 3
        nearest = min(beside, key=lambda span: abs(span.baseline - middle), default=None)
        row = [span for span in beside if nearest and abs(span.baseline - nearest.baseline) < 0.5 * span.size]
        return sorted(row, key=attrgetter("left"))

    def _label_before(self, field: FormField, row: list[TextSpan]) -> TextSpan | None:
        left = field.box[0]
        label = next((span for span in reversed(row) if self._labels[id(span)][2] <= left + span.size), None)
        if not label or is_figure(label.text) or self._between(field, self._labels[id(label)][2], left):
            return None
        above = self._label_above(field)
        return None if above and left - label.right > 4 * label.size and not label.text.endswith(":") else label

    def _label_above(self, field: FormField) -> TextSpan | None:
        left, top, right, _ = field.box
        over = [span for span in self._spans(top - 1.5 * _LINE, top + 4) if span.left < right and left < span.right]
        return max((span for span in over if not span.filled), key=lambda s: (s.baseline, -s.left), default=None)

    def _write_inside(self, field: FormField, row: list[TextSpan]) -> bool:
        """Into a line that runs through the field, in the place of its blank."""
        left, _, right, _ = field.box
        for span in row:
            text, start, end = self._labels[id(span)]
            blanks = list(_BLANK.finditer(text))
            if not blanks or min(end, right) - max(start, left) < 0.3 * min(right - left, end - start):
                continue
            share = ((max(start, left) + min(end, right)) / 2 - start) / max(end - start, 1)
            blank = min(blanks, key=lambda blank: abs((blank.start() + blank.end()) / 2 - share * len(text)))
            remaining = list(_BLANK.finditer(span.text))
            if (at := blanks.index(blank) - len(blanks)) >= -len(remaining):  # earlier ones may be filled by now
                head, tail = span.text[: remaining[at].start()], span.text[remaining[at].end() :]
                span.text, span.filled = f"{head} {field.value}{' ' * tail[:1].isalnum()}{tail}".strip(), True
                return True
        return False

    def _runs_on(self, field: FormField, row: list[TextSpan]) -> bool:
        after = next((span for span in row if span.left >= field.box[2] - span.size), None)
        return bool(after and after.left - field.box[2] < 2 * after.size and not after.text[0].isupper())

    def _is_cell(self, field: FormField) -> bool:
        """Whether it is one of a grid of fields, whose labels are a table's headers."""
        left, top, right, bottom = field.box
        reach = 2 * (bottom - top)
        others = [other.box for other in self._near(top - reach, top + reach) if other is not field]
        stacked = [box for box in others if abs(box[0] - left) < 2 and abs(box[2] - right) < 2]
        level = [box for box in others if abs(box[1] - top) < 2]

        def is_bare(across: tuple[float, float], down: tuple[float, float]) -> bool:
            labels = (self._labels[id(span)] for span in self._spans(*down))
            return not any(start < across[1] and across[0] < end for _, start, end in labels)

        return any(is_bare((left, right), (min(top, box[1]) + 4, max(top, box[1]) + 4)) for box in stacked) and any(
            is_bare((min(right, box[2]), max(left, box[0])), (top, bottom + 3)) for box in level
        )

    def _between(self, field: FormField, start: float, end: float) -> bool:
        """Whether another field stands on the same line, between these places."""
        others = self._near(field.box[1] - 4, field.box[1] + 4)
        return any(start < (other.box[0] + other.box[2]) / 2 < end for other in others if other is not field)

    def _near(self, top: float, bottom: float) -> list[FormField]:
        return self.fields[bisect_left(self._tops, top) : bisect_right(self._tops, bottom)]

    def _spans(self, top: float, bottom: float) -> list[TextSpan]:
        spans = self._printed
        return spans[bisect_left(spans, top, key=_baseline) : bisect_right(spans, bottom, key=_baseline)]
