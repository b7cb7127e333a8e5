"""Which sentences say it. Each function gives them best first."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise, takewhile

from situate.answer.quoting import Quote, fitting
from situate.answer.selection import beside
from situate.search import highlights
from situate.search.ranking import Candidate, Ranking
from situate.search.scoring import probability
from situate.text.sentences import ITEM
from situate.text.terms import terms

LEVEL = 2.0  # the merit of a passage that is as likely as not to be part of the answer
NAMED = 0.5  # a list is asked for if its opening has this share of the question's terms
SIDE_GAP, SIDE_SHARE = 4.0, 0.15  # the merit that a comparison's other side may lack, and the terms that it must add
ASKS, REPLY = ("?", "？"), 3  # a question in the text is answered by so many sentences after it
LONGEST_LIST = 8  # passages on each side
_SAID = re.compile(r"^\D|\D[.!:。]")  # anything but a numbered heading


def sentences(ranking: Ranking, candidates: Sequence[Candidate]) -> list[Quote]:
    best, *others = _marked(ranking, candidates)
    if best.text.endswith(ASKS):  # as in a FAQ
        return fitting([best, *_reply(ranking, best)])
    if ranking.form == "compare":
        others[:0] = _other_sides(ranking, best, candidates)
    items = _list_at(ranking, best)
    leads = [own for own in items[1:2] if own.sentence.start < best.sentence.start and _leads_in(own)]
    if items and (_leads_in(best) or _is_asked_for(ranking, items, leads, [best, *others])):
        return [*items, *fitting([*items, *others])]
    # An item says little without what leads into its list, which may be "not included:".
    quotes = [best, *(leads if ITEM.match(best.text) else ()), *others]
    return quotes if ranking.form == "list" else fitting(quotes, 590)


def only_asks(ranking: Ranking, candidate: Candidate) -> bool:
    """Its best sentence is a question with no reply, as in a FAQ's contents."""
    best = best_of(ranking, candidate)[0]
    return best.text.endswith(ASKS) and not any(_SAID.search(own.text) for own in _reply(ranking, best))


def _reply(ranking: Ranking, asked: Quote) -> list[Quote]:
    """What follows a question, up to another line that ends in one."""
    lines: list[list[Quote]] = [[]]
    for last, own in pairwise([asked, *islice(_onwards(ranking, asked, 1), 2 * REPLY)]):
        if "\n" in _gap(last, own):
            lines.append([])
        lines[-1].append(own)
    replying = takewhile(lambda line: not line[-1].text.endswith(ASKS), lines[1:])
    return list(chain(lines[0], *replying))[:REPLY]


def _marked(ranking: Ranking, candidates: Sequence[Candidate]) -> list[Quote]:
    """The sentences that are nearly as likely as the best, by their own chance and their passage's.

    In a list, one sure passage does not rule out the others.
    """
    chances: dict[Quote, float] = {}
    ceiling = min(candidates[0].merit, LEVEL) if ranking.form == "list" else candidates[0].merit
    for candidate in candidates:
        quotes = best_of(ranking, candidate)
        scale = probability(min(candidate.merit, ceiling) - LEVEL) / (quotes[0].sentence.chance or 1)
        chances |= {quote: scale * quote.sentence.chance for quote in quotes}
    first, *others = chances
    others = [quote for quote in others if chances[quote] >= highlights.KEEP * chances[first]]
    return [first, *sorted(others, key=lambda quote: -chances[quote])]


def best_of(ranking: Ranking, candidate: Candidate, keep: float = highlights.KEEP) -> list[Quote]:
    found = sorted(highlights.chosen(ranking.sentences(candidate), keep), key=lambda sentence: -sentence.chance)
    return [Quote(candidate, sentence) for sentence in found]


def _other_sides(ranking: Ranking, first: Quote, candidates: Sequence[Candidate]) -> Iterator[Quote]:
    """The likeliest sentences that hold words of the question which those before them lack."""
    language = ranking.language(first.candidate.row)
    weights, total = dict(ranking.matches.weights), sum(ranking.matches.weights.values())
    near = [candidate for candidate in candidates if candidate.merit >= candidates[0].merit - SIDE_GAP]
    for quote in [first, *(quote for candidate in near for quote in best_of(ranking, candidate, 0.3))]:
        held = set(terms(f"{quote.candidate.passage.section or ''} {quote.text}", language))
        if sum(weights.pop(term, 0) for term in held) > SIDE_SHARE * total and quote is not first:
            yield quote


def _is_asked_for(ranking: Ranking, items: Sequence[Quote], leads: Sequence[Quote], marked: Sequence[Quote]) -> bool:
    """Minutes and laws are long lists too, of which an item says nothing of the others."""
    brief = len(fitting(items)) == len(items) or all(ITEM.match(own.text) for own in items if own not in leads)
    language, texts = ranking.language(items[0].candidate.row), {own.text for own in marked}
    announced = any(highlights.share_of(own.text, language, ranking.matches.weights) >= NAMED for own in leads)
    mostly = 2 * sum(own.text in texts for own in items) > len(items)
    return ranking.form in ("list", "explain") and brief and (announced or mostly)


def _leads_in(quote: Quote) -> bool:
    return quote.text.endswith((":", "："))


def _list_at(ranking: Ranking, quote: Quote) -> list[Quote]:
    """The whole list that a sentence is in or leads into, across passages and pages; or what follows its colon."""
    before, after = (list(_onwards(ranking, quote, step)) for step in (-1, 1))
    stream, at = [*reversed(before), quote, *after], len(before)
    listed: list[bool] = []
    for last, own in zip([None, *stream], stream, strict=False):
        # A sentence that follows an item with no blank line between is part of it.
        goes_on = (
            last is not None
            and listed[-1]
            and _gap(last, own).count("\n") < 2
            and not own.sentence.text.startswith("#")
        )
        listed.append(bool(ITEM.match(own.text)) or goes_on)
    first = at - len(list(takewhile(bool, reversed(listed[:at])))) if listed[at] and not _leads_in(quote) else at
    end = at + 1 + len(list(takewhile(bool, listed[at + 1 :])))
    if end - first == 1:
        return stream[at : at + 2] if _leads_in(quote) else []
    if first and not _leads_in(stream[first]) and listed[first] and _leads_in(stream[first - 1]):
        first -= 1
    return [quote, *stream[first:at], *stream[at + 1 : end]]


def _onwards(ranking: Ranking, quote: Quote, step: int) -> Iterator[Quote]:
    """The sentences after a quote, or before it, to the end of its section."""
    candidate: Candidate | None = quote.candidate
    for _ in range(LONGEST_LIST):
        if candidate is None or candidate.passage.section != quote.candidate.passage.section:
            return
        found = [s for s in ranking.sentences(candidate)[::step] if (s.start - quote.sentence.start) * step > 0]
        yield from (Quote(candidate, sentence._replace(chance=quote.sentence.chance)) for sentence in found)
        candidate = beside(ranking, candidate, step)


def _gap(last: Quote, own: Quote) -> str:
    """The text between two sentences. Between passages only its length is known, and it is white space."""
    passage, start, end = own.candidate.passage, last.sentence.end, own.sentence.start
    return passage.text[start - passage.start : end - passage.start] if start >= passage.start else "\n" * (end - start)
