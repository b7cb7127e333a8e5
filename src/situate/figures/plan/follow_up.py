"""A follow-up, spelt out. "And in March?" keeps every word of the question before it, but for that one's period."""

import re
from collections.abc import Sequence
from datetime import date

from situate.figures.language.wording import Wording, first, union
from situate.figures.plan.planner import Plan
from situate.figures.plan.scene import ASKING, OPERATIONS, REPORTS
from situate.figures.refusal import Refusal
from situate.figures.relation import Relation
from situate.text.dates.spans import MONTHS

LONGEST = 300  # questions


def spelt_out(question: str, history: Sequence[str], relations: Sequence[Relation], today: date) -> str:
    """The question itself, if it stands alone. Raises a Refusal if it is not clear what it takes the place of."""
    if not history:
        return question
    opens = Wording(question).said("and", "also") & 1
    now = Plan(question.split(None, 1)[-1] if opens else question, relations, today)
    wording, new = now.wording, _parts(now)
    if not opens and not _leans(now, new):
        return question
    if len(history) > LONGEST:
        raise Refusal("unclear", "the conversation is too long to look back in: ask the question in full")
    before = Plan(spelt_out(history[-1], history[:-1], relations, today), relations, today)
    old, compared = _parts(before), {own.place for own in before.reading().selection if not own.joined}
    if compared & new.keys() or new.get("(year)", 0) & wording.among("relative"):
        raise Refusal("unclear", "it is not clear what this changes in the question before: ask it in full")
    swapped = {"asking"} & new.keys() if wording.mask("versus") else new.keys() & {*old, "asking", "operation"}
    gone, moved, words = union(old.get(name, 0) for name in swapped), 0, []
    for at in range(-1, len(before.wording.words)):  # a part that the earlier question lacks goes in front
        here = union(new[name] for name in swapped if first(old.get(name, 0)) == at) & ~moved
        words += [wording.typed(here), before.wording.typed(1 << at & ~gone) if at >= 0 else ""]
        moved |= here
    rest = now.nearest.scene.everything & ~wording.grammar & ~moved & ~_pointers(wording)
    links = (rest >> 1 | union(new.values())) & wording.grammar & ~moved
    return " ".join(filter(None, [*words, wording.typed(rest | links)]))


def _parts(plan: Plan) -> dict[str, int]:
    """Its words, by what they say. Each part of a follow-up takes the place of the same part of the earlier one."""
    reading = plan.reading()
    wording, scene, taken, cued = plan.wording, reading.scene, reading.taken, reading.cued
    period = union(own.mask for own in reading.selection if own.condition.test == "in")
    parts = {own.place: own.mask for own in reading.selection if own.joined and not own.mask & period}
    year = period & (union(mask for word, mask in wording.pivot if re.fullmatch(r"\d{4}", word)) | wording.said("year"))
    year |= period & wording.said("year") >> 1 & wording.said("last", "this")
    rest, months = period & ~year, wording.said(*MONTHS, "q1", "q2", "q3", "q4", "h1", "h2")
    monthly = rest & months and not rest & wording.said("last", "this")
    parts |= {"(year)": year, "(month)": rest} if monthly else {"(year)": period, "(month)": period * bool(rest)}
    grouped = union(own.mask for own in scene.columns if own.traits[1].startswith("by")) | cued("by", "periodic")
    figures = union(own.mask for own in scene.columns if scene.kind(own) == "number") & ~cued("amount", "total")
    money = cued(*reading.cues) & ~wording.free & ~cued("item", *OPERATIONS)
    operation = cued(*OPERATIONS, "total", "sum", "many", "times") | union(mask for _, mask in wording.numbers)
    parts |= {"asking": cued(*ASKING), "operation": operation & ~grouped & ~taken}
    parts |= {"groups": grouped, "figure": (figures | money) & ~taken}
    return {name: mask for name, mask in parts.items() if mask}


def _leans(plan: Plan, parts: dict[str, int]) -> bool:
    """Whether it points back, or lacks what a question needs: a kind of figure, or a name and something about it."""
    wording = plan.wording
    about = union(parts.get(name, 0) for name in ("asking", "operation", "groups", "(year)", "(month)"))
    names = plan.nearest.scene.everything & ~wording.free & ~about & ~wording.mask("item")
    owned = wording.mask("item") and wording.said("my", "our", "i", "we")
    figure = parts.get("figure") or wording.mask(*REPORTS) or owned
    opens = wording.said("about") & wording.said("what", "how") << 1
    return bool(opens or _pointers(wording) or not (figure or (names and (about or wording.said("what", "whats")))))


def _pointers(wording: Wording) -> int:
    """The words that stand for what was named before. "Were there" and "payments that recur" have none."""
    idle = wording.said("there") & wording.among("auxiliary") << 1 | wording.said("that") & ~wording.grammar << 1
    return wording.among("pointer") & ~idle & ~wording.proper
