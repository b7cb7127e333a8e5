"""A value where it stands in the text. It is always spelt as there."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from situate.answer import evidence
from situate.answer.asking import Finder
from situate.answer.judging import Judged, clipped, fused
from situate.models.reader import Decoded, Reader
from situate.search.highlights import Sentence
from situate.search.ranking import Ranking
from situate.text import quantities
from situate.text.locating import locate
from situate.text.plain import plain, unlinked
from situate.text.struck import blanked

RIVAL_GAP, RIVAL = 2.0, 4.0  # a passage this near the best, and with this merit, may hold a rival value
CANDIDATES = 12  # values of a wanted type that are judged
KEEP = 0.3  # they come from sentences with this share of the best's chance
_SIGNS_BEFORE = re.compile(r"(?<![\w)])[−<>≤≥~$€£¥]+$")
_SIGNS_AFTER = re.compile(r"\s?(?:[%‰€]|°[CF]?)")


class Value(NamedTuple):
    own: Judged
    sentence: Sentence
    start: int  # in the document
    end: int
    likelihood: float = 0.0  # its log-chance, if the text answers

    @property
    def text(self) -> str:
        """A figure keeps its signs."""
        text = _standing(self.own, self.sentence)
        start, end = self.start - self.sentence.start, self.end - self.sentence.start
        before = _SIGNS_BEFORE.search(text[:start]) if text[start].isdigit() else None
        after = _SIGNS_AFTER.match(text, end) if text[end - 1].isdigit() else None
        return plain(text[before.start() if before else start : after.end() if after else end]).replace("`", "")


def located(ranking: Ranking, read: Sequence[Judged], written: Decoded) -> Value | None:
    """What the decoder wrote. Attention proposes the passage, and the text confirms it."""
    for own in (read[number] for number in np.argsort(-written.attention, kind="stable")):
        for sentence in sorted(ranking.sentences(own.candidate), key=lambda own: -own.chance):
            if span := locate(written.text, _standing(own, sentence)):
                return Value(own, sentence, sentence.start + span[0], sentence.start + span[1], written.logprobs.sum())
    return None


def likeliest(
    reader: Reader, ranking: Ranking, read: Sequence[Judged], written: Decoded, finder: Finder
) -> Value | None:
    """Each value of the wanted type in the evidence is judged. If the decoder wrote one of them, that is its word."""
    said = located(ranking, read, written)
    typed = _typed(ranking, said.own, said.sentence, finder) if said else ()
    if said and (meant := [own for own in typed if own.start < said.end and said.start < own.end]):
        return said if meant[1:] else meant[0]._replace(likelihood=said.likelihood)  # a range is left whole
    quotes = evidence.best_of(ranking, read[0].candidate, KEEP)
    found = [value for quote in quotes for value in _typed(ranking, read[0], quote.sentence, finder)]
    memory = fused(reader, read)
    found = [own._replace(likelihood=reader.score(memory, own.text).logprobs.sum()) for own in found[:CANDIDATES]]
    return max(found, key=lambda own: own.likelihood, default=None)


def rival(reader: Reader, ranking: Ranking, read: Sequence[Judged], value: Value) -> Value | None:
    """Another figure, which a passage nearly as good as the cited one gives when it is read alone."""
    least, figures = max(clipped(value.own.candidate.merit) - RIVAL_GAP, RIVAL), _figures(value.text)
    for own in read if figures else ():
        held = _figures(own.candidate.passage.text)
        if own is not value.own and own.candidate.merit >= least and held and not figures & held:
            other = located(ranking, [own], reader.generate(fused(reader, [own])))
            if other and _figures(other.text):
                return other
    return None


def _typed(ranking: Ranking, own: Judged, sentence: Sentence, finder: Finder) -> Iterator[Value]:
    for start, end, *_ in finder(_standing(own, sentence), ranking.language(own.candidate.row)):
        yield Value(own, sentence, sentence.start + start, sentence.start + end)


def _standing(own: Judged, sentence: Sentence) -> str:
    passage = own.candidate.passage
    return unlinked(blanked(passage.text))[sentence.start - passage.start : sentence.end - passage.start]


def _figures(text: str) -> set[object]:
    return {found.value for found in quantities.find(text, "en")}
