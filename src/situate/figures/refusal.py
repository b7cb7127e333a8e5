"""Declining to give a figure."""

from collections.abc import Sequence
from dataclasses import dataclass

from situate.records import Answer, Hit, Status


@dataclass(eq=False)
class Refusal(Exception):
    """Raised wherever a figure would mislead, and returned to the caller as an Answer."""

    status: Status
    reason: str
    choices: Sequence[str] = ()
    programs: Sequence[str] = ()
    rows: Sequence[int] = ()  # that came nearest

    def answer(self, hits: Sequence[Hit] = ()) -> Answer:
        reason = f"{self.reason}: {'; '.join(self.choices)}" if self.choices else self.reason
        details = {"choices": list(self.choices), "programs": list(self.programs)} if self.choices else None
        return Answer(self.status, "computed", hits=tuple(hits), reason=reason, details=details)
