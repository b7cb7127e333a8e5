"""What a model is shown of a lesson. It differs each time: in the wording, the near misses and what is cut."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from situate.records import Passage
from situate.text.passages import in_context
from situate.train.examples import Example
from situate.train.lessons import Lesson, Place, holds
from situate.train.marks import Marks, Span, is_inside, marks_of, shared

CUT = 0.35  # the share of lessons that also show the passage without its evidence
TRIMMED = 0.3  # and of passages that lose other sentences, so that a gap in the text tells nothing
STRAY = 0.12  # the share of questions that are given a history on another subject
TITLED = 0.25  # the share of untitled documents whose first line stands in as a title: users' files often have one
LONGEST_TITLE = 100  # characters: a longer line may be the evidence
STEEP = 1.3  # a near miss is drawn with a chance that falls with this power of its rank


class Shown(NamedTuple):
    text: str
    shift: int  # added to an offset in the document, it gives that in the text
    answers: bool
    marks: Marks | None = None


class Showing(NamedTuple):
    question: str
    history: Sequence[str]
    choices: Sequence[str]
    shown: list[Shown]
    answer: str | None = None


def drawn(lesson: Lesson, against: int, rng: random.Random) -> Showing:
    question, titled = lesson.question, rng.random() < TITLED
    shown = []
    for example, places in lesson.found:
        place = rng.choice(places)
        marks = marks_of(place.passage, example, place.source.language) if question.evidence else None
        dropped = [span for span, held in marks.sentences.items() if not held and rng.random() < 0.5] if marks else []
        kept = _shown(place, titled, _blanked(place.passage, dropped if rng.random() < TRIMMED else []))
        shown.append(kept._replace(answers=True, marks=marks))
        if marks and len(lesson.found) == 1 and rng.random() < CUT and (cut := _cut(place.passage, example, marks)):
            shown.append(_shown(place, titled, cut))
    order = sorted(enumerate(lesson.misses, 1), key=lambda own: rng.expovariate(1) * own[0] ** STEEP)
    shown += [_shown(place, titled, place.passage) for _, place in order[: against + (not lesson.found)]]
    history = question.history or (_stray(lesson, rng) if rng.random() < STRAY else ())
    return Showing(lesson.reword(question, rng), history, question.choices, shown, lesson.answer)


def plain(lesson: Lesson, places: Iterable[Place]) -> Showing:
    """The question in its own words, with these passages as they stand."""
    shown = [_shown(place, False, place.passage) for place in places]
    return Showing(lesson.question.text, lesson.question.history, lesson.question.choices, shown)


def _shown(place: Place, titled: bool, passage: Passage) -> Shown:
    source = place.source
    line, ended, _ = source.passages[0].text.partition("\n")
    title = source.title or (line if titled and ended and len(line) <= LONGEST_TITLE else "")
    text = in_context(title, passage, (source.passages[number] for number in reversed(range(place.number))))
    return Shown(text, len(text) - passage.end, False)


def _cut(passage: Passage, example: Example, marks: Marks) -> Passage | None:
    """The nearest miss of all, where the spans say what to cut and enough is left."""
    left = _blanked(passage, [span for span in marks.sentences if shared(span, marks.spans)])
    enough = len(left.text.split()) >= 10 and not is_inside(passage, example.spans)
    return left if enough and not holds(left.text, example.answers) else None


def _blanked(passage: Passage, spans: Iterable[Span]) -> Passage:
    text = passage.text
    for start, end in spans:
        text = text[: start - passage.start] + " " * (end - start) + text[end - passage.start :]
    return replace(passage, text=text)


def _stray(lesson: Lesson, rng: random.Random) -> list[str]:
    touched = {number for example, _ in lesson.found for number in example.touched}
    others = [own.question.text for own in lesson.source.examples if touched.isdisjoint(own.touched)]
    return [rng.choice(others)] if others else []
