"""The user's language model as a reader: it points at sentences, and what it says of them is checked."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from situate.answer import readings
from situate.answer.asking import Asking
from situate.answer.decision import Reading
from situate.answer.judging import Judged, clipped
from situate.answer.llm import prompting, replies
from situate.answer.llm.prompting import Source
from situate.answer.llm.replies import Reply
from situate.answer.llm.weighing import Weighing
from situate.models.chat import Chat, ContextTooLongError, UnusableError
from situate.models.reader import Reader
from situate.records import Answer
from situate.search.ranking import Candidate, Ranking
from situate.warnings import warn

LONGEST = 4000  # characters of a reply: a small model may ramble without end


def read(
    chat: Chat,
    reader: Reader,
    ranking: Ranking,
    shortlist: Sequence[Candidate],
    asking: Asking,
    search: Callable[[str], Sequence[Candidate]],
) -> tuple[list[Reading], Answer]:
    """The readings, boldest first, and what to show if none is sure. The model may `search` once more."""
    possibly = readings.possibly(ranking, [Judged(own, own.merit, None, 0.0, {}) for own in shortlist], asking.k)
    try:
        shown, reply = _asked(chat, ranking, shortlist, asking)
        found = search(reply.search) if reply.search else ()
        if more := [own for own in found if all(own.row != seen.quote.candidate.row for seen in shown)]:
            shown, reply = _asked(chat, ranking, more, asking)
    except UnusableError as error:
        return [], replace(possibly, reason=f"the language model's reply cannot be used, as {error}")
    if not reply.says:
        answer = Answer("not_found", hits=possibly.hits, reason="the language model found no answer in the passages")
        signs = {"model: absent": 1.0, "model: absent: merit": clipped(shortlist[0].merit)}
        return [] if ranking.place else [Reading("absent", answer, signs)], possibly
    weighed, pointed = Weighing(reader, ranking, shown, reply, asking).readings()
    failed = replace(possibly, reason="the language model's answer fails its checks", warnings=pointed.warnings)
    return weighed, pointed if weighed else failed


def _asked(chat: Chat, ranking: Ranking, shortlist: Sequence[Candidate], asking: Asking) -> tuple[list[Source], Reply]:
    """The passages are halved until they fit the model's context."""
    read = shortlist = shortlist[: asking.k]
    if asking.on_evidence:
        asking.on_evidence([ranking.hit(own) for own in read])
    while True:
        shown = prompting.sources(ranking, read)
        messages = prompting.messages(ranking.question, shown, asking)
        try:
            said = chat.reply(messages, LONGEST, prompting.schema(len(shown), asking.choices))
            break
        except ContextTooLongError:
            if not (read := read[: len(read) // 2]):
                raise
    if len(read) < len(shortlist):
        warn(f"the language model's context held only {len(read)} of {len(shortlist)} passages")
    return shown, replies.parse(said, [own.quote.text for own in shown], asking.choices)
