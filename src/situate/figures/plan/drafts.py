"""What programs are put together from. Each part knows the words that it explains."""

from dataclasses import dataclass
from typing import NamedTuple

from situate.figures.language.wording import union
from situate.figures.program import Condition, Program, Query, leaves

ROWS = "rows"  # the form of a subject that has no figures


class Mention(NamedTuple):
    """A column, or a unit of time to group by. With no words it is only assumed."""

    name: str
    mask: int = 0
    traits: tuple[str, ...] = ()

    def as_a(self, role: str, *others: str) -> "Mention":
        return self._replace(traits=tuple(f"{role} {trait}" for trait in (*self.traits, *others)))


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


Selection = tuple[Filter, ...]


@dataclass(frozen=True)
class Draft:
    """A program, or the start of one, with the words and cues that it explains and the traits that it is ranked by."""

    program: Program
    form: str
    mask: int = 0
    cues: frozenset[str] = frozenset()
    traits: tuple[str, ...] = ()

    @property
    def query(self) -> Query:
        return next(own for own in leaves(self.program) if isinstance(own, Query))

    def then(self, program: Program, form: str, *mentions: Mention, cues: str = "", traits: str = "") -> "Draft":
        own = (*self.traits, *(trait for mention in mentions for trait in mention.traits), *traits.split())
        return Draft(program, form, self.mask | union(m.mask for m in mentions), self.cues | set(cues.split()), own)
