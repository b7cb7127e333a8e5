"""What programs are put together from. Each part knows the words that it explains."""

from dataclasses import dataclass
from typing import NamedTuple

from situate.figures.language.wording import union
from situate.figures.program import Condition, Program


class Mention(NamedTuple):
    """A column, or a unit of time to group by. With no words it is only assumed."""

    name: str
    mask: int = 0
    traits: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Filter:
    """A condition that some words state. One with `sides` can also be taken apart, for a comparison."""

    condition: Condition
    mask: int
    traits: tuple[str, ...]
    worth: float = 1.0  # of each word, in the search for selections
    slot: str = ""  # a selection has one filter in each `place`; by default, each column is one
    sides: tuple["Filter", ...] = ()
    joined: bool = True  # whether its sides make one selection
    note: str = ""
    doubt: str = ""  # why it is put to the asker before a figure rests on it

    @property
    def place(self) -> str:
        return self.slot or self.condition.column


@dataclass(frozen=True)
class Draft:
    """A program, or the start of one, with the words and cues that it explains and the traits that it is ranked by."""

    program: Program
    form: str
    mask: int = 0
    cues: frozenset[str] = frozenset()
    traits: tuple[str, ...] = ()

    def then(self, program: Program, form: str, *mentions: Mention, cues: str = "", traits: str = "") -> "Draft":
        own = (*self.traits, *(trait for mention in mentions for trait in mention.traits), *traits.split())
        return Draft(program, form, self.mask | union(m.mask for m in mentions), self.cues | set(cues.split()), own)
