"""From a reply to readings. Each of its parts is weighed alone, and one that fails is left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import NamedTuple

from situate.answer import prompts, quoting
from situate.answer.asking import Asking
from situate.answer.decision import Reading, Signs, chance, line_for
from situate.answer.judging import clipped, log_odds
from situate.answer.llm import checks, support
from situate.answer.llm.prompting import Source
from situate.answer.llm.replies import POLAR, Reply, Statement
from situate.models.reader import Reader
from situate.records import Answer, Claim
from situate.search.ranking import Ranking
from situate.text.locating import locate

VOUCHED = 0.7  # the support that a figure needs, where the words beside another one fit the claim better


class Part(NamedTuple):
    statement: Statement
    signs: Signs
    fault: str = ""  # what fails it, whatever its signs


@dataclass
class Weighing:
    reader: Reader
    ranking: Ranking
    shown: Sequence[Source]
    reply: Reply
    asking: Asking

    def readings(self) -> tuple[list[Reading], Answer]:
        """The model's answer, then the sentences that it points at; and those as what is possibly the answer."""
        parts, short, quoted = self.parts(), self.short(), self._quoted(self.reply.cites)
        kept = [own for own in parts if self._stands(own)]
        failed = [own for own in [*parts, *filter(None, [short])] if not self._stands(own)]
        astray = chance(self._to_the_point) < line_for("claim", None)
        reasons = [own.fault or "its sentences do not seem to support it" for own in failed]
        reasons += ["it does not seem to answer the question"] * bool(astray and self._claims)
        notes = tuple(f"a claim of the language model is left out, as {reason}" for reason in dict.fromkeys(reasons))
        quote = Reading("claim", replace(quoted, warnings=notes), self.relevance(self._text(self.reply.cites)))
        if astray:
            found = []
        elif self.asking.choices:
            found = [self._stating([short], ())] if short and not short.fault else []
        elif short and short not in failed:
            found = [self._stating(kept, notes, short) if self.reply.short in POLAR else self._stating([short], ())]
        else:
            found = [self._stating(kept, notes)] if any(own.signs for own in kept) else []
        found += [quote] * (quote.chance >= line_for("claim", None) and not self.asking.choices)
        reason = "the language model's answer is in doubt, but it points at these sentences"
        return found, replace(quote.answer, status="unclear", answer=None, reason=reason)

    def parts(self) -> list[Part]:
        return [self._part(own) for own in self.reply.statements]

    def short(self) -> Part | None:
        """It is as likely as the claim that explains it. A value that is in any doubt is left to the words."""
        said, choices, cites, claims = self.reply.short, self.asking.choices, self.reply.cites, self._claims
        own = Statement("", said, cites)
        if said.lower() in POLAR:
            return self._polar(own)
        basis = next((claim for claim in claims if choices or locate(said, claim.text)), None)
        copied = (_has_figure(said) or locate(said, self._text(cites))) and (basis or not claims)
        if not said or not (choices or (copied and support.is_found(self.reader, said, self.words, self._asked))):
            return Part(own, {}, "it is none of the choices") if choices else None
        _, signs, fault = self._part(basis or own._replace(text=f"{self.ranking.question} {said}"))
        others = [other for other in choices if other != said]
        signs = _unless_belied(signs, self._agreement(said, others)) if choices else signs
        # A choice such as "over 100" need not be in the text, unless another one is.
        needed = not choices or any(_has_figure(other) and not self._lacking(other, cites) for other in choices)
        return Part(own, signs, (needed and _has_figure(said) and self._lacking(said, cites)) or fault)

    def relevance(self, words: str) -> Signs:
        """Whether these words answer the question, and what search made of the sentence that it points at first."""
        quote = self.shown[self.reply.cites[0] - 1].quote
        candidate, sentence = quote.candidate, quote.sentence
        merit = clipped(candidate.merit) if isfinite(candidate.merit) else 0.0
        searched = {"model: quote": 1.0, "model: merit": merit, "model: sentence": log_odds(sentence.chance)}
        return {**searched, **support.answering(self.reader, words, self._asked)}

    @cached_property
    def _to_the_point(self) -> Signs:
        return self.relevance(self.words)

    @property
    def _claims(self) -> list[Statement]:
        return [own for own in self.reply.statements if own.is_claim]

    @property
    def words(self) -> str:
        """Its own, or else those that it points at."""
        return " ".join(claim.text for claim in self._claims) or self._text(self.reply.cites)

    @property
    def _asked(self) -> str:
        return prompts.asked(self.ranking.question, self.asking.history, self.asking.choices)

    def _part(self, own: Statement) -> Part:
        if not own.cites:
            return Part(own, {}, "it cites a sentence that is not there")
        if (fault := self._lacking(own.text, own.cites)) or not own.is_claim:
            return Part(own, {}, fault)
        claim = own.text, self._text(own.cites), self._language(own.cites)
        signs = support.signs(self.reader, *claim)
        swapped = signs["model: support"] < VOUCHED and support.misplaced(*claim)
        return Part(own, signs, "its figure seems to belong to something else" if swapped else "")

    def _polar(self, own: Statement) -> Part:
        """With no words to explain it, its support is that our reader finds it in the sentences."""
        said, claims = own.text.lower(), self._claims
        agreed = self._agreement(said, [other for other in POLAR if other != said])
        _, signs, fault = self._part(claims[0]) if claims else Part(own, {"model: claim": 1, "model: support": agreed})
        return Part(own, _unless_belied(signs, agreed), fault)

    def _agreement(self, said: str, rivals: Sequence[str]) -> float:
        return support.agreement(self.reader, said, rivals, self.words, self._asked)

    def _stands(self, part: Part) -> bool:
        return not part.fault and (not part.signs or chance(part.signs) >= line_for("claim", self.asking.threshold))

    def _lacking(self, text: str, cites: Sequence[int]) -> str:
        shown = self._text(range(1, len(self.shown) + 1))
        asked = " ".join([*self.asking.history[-prompts.EARLIER :], self.ranking.question])
        found = checks.lacking(text, self._text(cites), shown, asked, self._language(cites))
        return f"its sentences do not hold {', '.join(repr(own[:60]) for own in found[:3])}" if found else ""

    def _stating(self, parts: Sequence[Part], notes: tuple[str, ...], lead: Part | None = None) -> Reading:
        """An answer is as likely as the least likely of its parts, or as that it is to the point."""
        claims = [own.statement for own in parts if own.signs]
        cites = sorted({n for own in claims for n in own.cites}, key=self.reply.cites.index) or self.reply.cites
        answer, opening = replace(self._quoted(cites), warnings=notes), f"{self.reply.short.title()}. " * bool(lead)
        weighed = [own.signs for own in [*parts, *filter(None, [lead])] if own.signs]
        signs = min(self._to_the_point, *weighed, key=chance)
        if not claims:
            return Reading("claim", quoting.led_by(opening.strip(), answer), signs)
        places = list(dict.fromkeys(self.shown[n - 1].quote.candidate for n in cites))
        records = tuple(
            Claim(own.text, tuple(sorted({places.index(self.shown[n - 1].quote.candidate) for n in own.cites})))
            for own in claims
        )
        words = "".join(own.statement.opening + own.statement.text for own in parts).strip()
        return Reading("claim", replace(answer, kind="text", answer=opening + words, claims=records), signs)

    def _quoted(self, cites: Sequence[int]) -> Answer:
        quotes = (self.shown[number - 1].quote for number in cites)
        sure = [replace(own, sentence=own.sentence._replace(chance=1.0)) for own in quotes]
        return quoting.compose(self.ranking, sure, len(sure))

    def _text(self, cites: Sequence[int]) -> str:
        sources = [self.shown[number - 1] for number in sorted(cites)]
        lines = (line for own in sources for line in (f"{own.lead}:" * bool(own.lead), own.quote.text))
        return "\n".join(dict.fromkeys(filter(None, lines)))

    def _language(self, cites: Sequence[int]) -> str:
        return self.ranking.language(self.shown[cites[0] - 1].quote.candidate.row)


def _unless_belied(signs: Signs, agreed: float) -> Signs:
    """However well the words are supported, they do not support a short answer that they contradict."""
    return {**signs, "model: support": min(signs.get("model: support", 0), agreed)} if agreed < 0 else signs


def _has_figure(text: str) -> bool:
    return any(map(str.isdigit, text))
