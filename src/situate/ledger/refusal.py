"""Declining to give a figure."""

from collections.abc import Sequence

from situate.records import Answer, Status


class Refusal(Exception):
    """Raised wherever a figure would mislead, and returned to the caller as an Answer."""

    def __init__(self, status: Status, reason: str, choices: Sequence[str] = (), programs: Sequence[str] = ()) -> None:
        super().__init__(reason)
        self.status, self.reason, self.choices, self.programs = status, reason, list(choices), list(programs)

    def answer(self) -> Answer:
        reason = f"{self.reason}: {'; '.join(self.choices)}" if self.choices else self.reason
        details = {"choices": self.choices, "programs": self.programs} if self.choices else None
        return Answer(self.status, "computed", reason=reason, details=details)
