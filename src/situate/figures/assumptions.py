"""Prove it, or ask: a doubt about a file is put to the user, but only where the answer depends on it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from situate.figures.choices import Doubt
from situate.figures.relation import Relation
from situate.figures.sources.sheet import StoredTable
from situate.records import Answer


def as_chosen(table: StoredTable, given: Sequence[str]) -> StoredTable:
    """Read with the options that are given now, or were before. One of them may bring up another doubt."""
    picks: dict[str, str] = {}
    while new := {own.key: pick for own in table.doubts if own.key not in picks and (pick := _pick(own, table, given))}:
        table = table.reread(picks := picks | new)
    return table


def _pick(doubt: Doubt, table: StoredTable, given: Sequence[str]) -> str | None:
    """While one account's doubt is open, an option answers that, and changes no other account's."""
    kept, option = doubt.remembered(), next((own for own in given if own in doubt.options), None)
    answering = any(own.topic == doubt.topic and not own.remembered() for own in table.doubts)
    return kept if kept and answering else option or kept


def vouched(table: Relation, answer: Answer, again: Callable[[StoredTable], Answer]) -> Answer:
    """The answer with the choices that it rests on, or the choice that it waits for. `again` is of another reading."""
    if not isinstance(table, StoredTable) or not table.doubts:
        return answer
    picks = {own.key: pick for own in table.doubts if (pick := table.layouts[0].table.picks.get(own.key))}
    warnings = _remember([(own, picks[own.key]) for own in table.doubts if own.key in picks])

    def matter(doubts: Sequence[Doubt]) -> bool:
        return again(table.reread(picks | {own.key: _other(own, picks) for own in doubts})).value != answer.value

    open_ = [own for own in table.doubts if own.key not in picks]
    if doubt := next((own for own in open_ if matter([own])), open_[0] if open_[1:] and matter(open_) else None):
        choice = {"choices": list(doubt.options.values()), "assume": list(doubt.options)}
        reason = f"{doubt.reason}, so choose: {'; '.join(doubt.options.values())}"
        return Answer("unclear", "computed", hits=answer.hits[:3], reason=reason, details=choice, warnings=warnings)
    rests = {picks[own.key]: own for own in table.doubts if own.key in picks and matter([own])}
    assumed = [
        {"assume": pick, "choice": own.options[pick], "instead": {(other := _other(own, picks)): own.options[other]}}
        for pick, own in rests.items()
    ]
    warnings = (*(f"as you chose, {own.options[pick]} ({pick})" for pick, own in rests.items()), *warnings)
    details = {**(answer.details or {}), "assumed": assumed} if assumed else answer.details
    return replace(answer, details=details, warnings=(*answer.warnings, *warnings))


def _other(doubt: Doubt, picks: dict[str, str]) -> str:
    first, second = doubt.options
    return first if picks.get(doubt.key) == second else second


def _remember(chosen: Sequence[tuple[Doubt, str]]) -> tuple[str, ...]:
    try:
        for doubt, option in chosen:
            if doubt.remembered() != option:
                doubt.remember(option)
    except OSError as error:
        return (f"your choice could not be kept in {error.filename} ({error.strerror}): give it with each question",)
    return ()
