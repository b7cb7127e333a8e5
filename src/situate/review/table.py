"""A table of answers that nobody checks. Until it is whole, its cells may be kept as a review's are."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from situate.records import Answer
from situate.review.file import ReviewFile
from situate.review.records import Proposal, Row, name_for


class Table:
    """`state` takes a question's options, and gives whatever else its answer depends on."""

    def __init__(self, ask: Callable[..., Answer], state: Callable[..., object], file: Path | None) -> None:
        self._ask, self._state, self._file = ask, state, file
        self.cells: list[tuple[str | None, str, Answer]] = []  # each after its `doc`, if any, and its question
        self.resumed = 0

    def ask(self, question: str, **options: Any) -> Answer:
        answer = self._kept(self._file, question, options) if self._file else self._ask(question, **options)
        self.cells.append((options.get("doc"), question, answer))
        return answer

    def _kept(self, file: Path, question: str, options: dict[str, Any]) -> Answer:
        row = Row(0, "", None, digest=name_for(ascii(self._state(**options))))
        key = row.id, name_for(question, ascii(options))
        if file.exists():
            with ReviewFile(file).reading() as contents:
                if answer := contents.answer(key, row):
                    self.resumed += 1
                    return answer
        answer = self._ask(question, **options)
        if answer.kind != "computed":  # a figure is quick, and depends on the date and on its ledger's other files
            with ReviewFile(file).writing() as change:
                change.put_answer(key, row.digest, answer, Proposal(basis=row.basis), "")
        return answer
