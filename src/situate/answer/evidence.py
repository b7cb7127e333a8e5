"""Which sentences say it. Each function gives them best first."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

from situate.answer.quoting import Quote, fitting
from situate.answer.selection import beside
from situate.search import highlights
from situate.search.ranking import Candidate, Ranking
from situate.text.sentences import ITEM
from situate.text.terms import terms

# By the question's form: how far a passage's merit may lie below the best, and the share of its best sentence's chance
# that another sentence needs.
WIDTH = {"fact": (0.6, 0.75), "yesno": (0.5, 0.75), "list": (1.2, 0.35)}
WIDE = (0.7, 0.4)
SIDE_GAP, SIDE_SHARE = 4.0, 0.15  # the same gap for the other side of a comparison, and what it must add to the terms
ASKS, REPLY = ("?", "？"), 3  # a question in the text is answered by so many sentences after it
LONGEST_LIST = 8  # passages on each side


def sentences(ranking: Ranking, candidates: Sequence[Candidate]) -> list[Quote]:
    gap, keep = WIDTH.get(ranking.form, WIDE)
    near = [candidate for candidate in candidates if candidate.merit >= candidates[0].merit - gap]
    quotes = [quote for candidate in near for quote in best_of(ranking, candidate, keep)]
    if quotes[0].text.endswith(ASKS):  # as in a FAQ
        return fitting([quotes[0], *islice(_onwards(ranking, quotes[0], 1), REPLY)])
    if ranking.form == "compare":
        quotes[1:1] = _other_sides(ranking, quotes[0], candidates)
    whole = ranking.form in ("list", "explain") or _leads_in(quotes[0])
    for quote in best_of(ranking, near[0], keep) if whole else ():
        if (items := _list_at(ranking, quote)) and _is_the_answer(items, ranking.form):
            return [*items, *fitting([*items, *quotes])]
    quotes[1:1] = _lead_in(ranking, quotes[0])
    return quotes if ranking.form == "list" else fitting(quotes, 590)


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


def _is_the_answer(items: Sequence[Quote], form: str) -> bool:
    """Notes and minutes are one long list, of which an item says nothing of the others. The first is the best quote."""
    announced = _leads_in(items[0]) or (form == "list" and _leads_in(items[1]) and not ITEM.match(items[1].text))
    return announced or len(fitting(items)) == len(items)


def _leads_in(quote: Quote) -> bool:
    return quote.text.endswith((":", "："))


def _lead_in(ranking: Ranking, quote: Quote) -> list[Quote]:
    """An item says little without what leads into its list, which may be "not included:"."""
    listed = _list_at(ranking, quote)[1:2] if ITEM.match(quote.text) else []
    return [own for own in listed if own.sentence.start < quote.sentence.start and _leads_in(own)]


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
    first = at - len(list(takewhile(bool, reversed(listed[:at])))) if listed[at] else at
    end = at + 1 + len(list(takewhile(bool, listed[at + 1 :])))
    if end - first == 1:
        return stream[at : at + 2] if _leads_in(quote) else []
    if listed[first] and first and _leads_in(stream[first - 1]):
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
