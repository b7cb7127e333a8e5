"""What checks teach their column."""

from collections.abc import Sequence
from typing import NamedTuple

from situate.records import Answer, Hit
from situate.review import quotes


class Example(NamedTuple):
    text: str
    section: str
    place: float  # from 0 to 1, in its document

    @classmethod
    def of(cls, quote: Hit, characters: int) -> "Example":
        return cls(quote.text, quote.section or "", round(min(quote.start / max(characters, 1), 1), 3))


class Examples(NamedTuple):
    confirmed: tuple[Example, ...] = ()
    rejected: tuple[Example, ...] = ()  # what was proposed where another quote was confirmed
    absent: tuple[Example, ...] = ()  # the closest passage, where the answer is not reported
    overlooked: int = 0  # of the confirmed, those that had been given no answer
    invented: int = 0  # of the absent, those that had been given one

    @property
    def shares(self) -> dict[str, float]:
        """How much each kind counts, from 0 to 1. One example alone counts for half."""
        confirmed, checks = len(self.confirmed), len(self.confirmed) + len(self.absent)
        return {
            "confirmed": confirmed / (confirmed + 1),
            "rejected": len(self.rejected) / (confirmed + 1),
            "absent": len(self.absent) / (checks + 1),
            "overlooked": self.overlooked / (checks + 1),
            "invented": self.invented / (checks + 1),
        }


def of_check(evidence: Sequence[Hit] | None, proposed: Answer | None, characters: int) -> Examples:
    """`evidence` is None for "not reported". An answer that was typed with no quote teaches nothing."""
    answered = proposed is not None and proposed.status == "answered"
    closest = [quotes.marked(hit) for hit in (proposed.hits[:1] if proposed else ())]
    if evidence is None:
        return Examples(absent=tuple(Example.of(hit, characters) for hit in closest), invented=answered)
    if not evidence:
        return Examples()
    rejected = (hit for hit in closest if not any(hit.start < own.end and own.start < hit.end for own in evidence))
    return Examples(
        confirmed=(Example.of(quotes.marked(evidence[0]), characters),),
        rejected=tuple(Example.of(hit, characters) for hit in rejected),
        overlooked=proposed is not None and not answered,
    )


def joined(lessons: Sequence[Examples]) -> Examples:
    """The same in whatever order the checks were made."""
    return Examples(
        confirmed=tuple(sorted(example for own in lessons for example in own.confirmed)),
        rejected=tuple(sorted(example for own in lessons for example in own.rejected)),
        absent=tuple(sorted(example for own in lessons for example in own.absent)),
        overlooked=sum(own.overlooked for own in lessons),
        invented=sum(own.invented for own in lessons),
    )
