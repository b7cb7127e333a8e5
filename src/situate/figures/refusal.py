"""Declining to give a figure."""

from collections.abc import Sequence

from situate.records import Answer, Hit, Status


class Refusal(Exception):
    """Raised wherever a figure would mislead, and returned to the caller as an Answer. `rows` came nearest."""

    def __init__(
        self,
        status: Status,
        reason: str,
        choices: Sequence[str] = (),
        programs: Sequence[str] = (),
        rows: Sequence[int] = (),
    ) -> None:
        super().__init__(reason)
        self.status, self.reason, self.choices, self.programs = status, reason, list(choices), list(programs)
        self.rows = list(rows)

    def answer(self, hits: Sequence[Hit] = ()) -> Answer:
        reason = f"{self.reason}: {'; '.join(self.choices)}" if self.choices else self.reason
        details = {"choices": self.choices, "programs": self.programs} if self.choices else None
        return Answer(self.status, "computed", hits=tuple(hits), reason=reason, details=details)
