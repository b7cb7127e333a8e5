"""`ask --out`: a table of answers, and the journal from which a stopped run resumes."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from situate.cli.outputs import Output
from situate.index.walk import stamp
from situate.library import Library
from situate.records import Answer, Entry


class AnswerFile:
    """Gathers rows. Each answer is first noted beside the file, under all that it depends on."""

    def __init__(self, output: Output, format: str, library: Library, settings: Mapping[str, Any]) -> None:
        self.file, self._output, self._format = output.file, output, format
        self._library, self._settings = library, settings
        self._journal = self.file.with_name(f".{self.file.name}.journal")
        self._known = _read(self._journal)
        self._entries: dict[str, list[Entry]] = {}
        self._answers: list[tuple[str | None, str, Answer]] = []
        self.resumed = 0

    def add(self, question: str, options: Mapping[str, Any], ask: Callable[[], Answer]) -> Answer:
        """The answer that an earlier run noted, if nothing has changed since; else a new one from `ask`."""
        doc = options.get("doc")
        if not self._entries:
            self._library.documents(paths=options.get("paths", ()))  # indexes them, so that their state is known
        facts = [question, options, self._settings, self._state(doc)]
        key = hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()
        self.resumed += key in self._known
        answer = self._known.get(key) or ask()
        # A figure is quick to compute again, and depends on the date and on files that its ledger includes.
        if key not in self._known and answer.kind != "computed":
            self._journal.touch(mode=0o600)
            with self._journal.open("a", encoding="ascii") as journal:
                journal.write(f"\n{json.dumps([key, answer.to_dict()])}")  # the line before may have been cut short
        self._answers.append((doc, question, answer))
        return answer

    def finish(self, by_file: bool) -> Counter[str]:
        """Write the table, drop the journal, and count the rows of each status."""
        answers = sorted(self._answers, key=lambda answer: answer[0] or "") if by_file else self._answers
        self._output.write(self._library.sheet(answers, self._format))
        self._journal.unlink(missing_ok=True)
        return Counter(answer.status for _, _, answer in answers)

    def _state(self, doc: str | None) -> list[Any]:
        if not self._entries:
            for entry in self._library.documents():
                self._entries.setdefault(entry.doc, []).append(entry)
        asked = self._entries.get(doc or "") or [entry for named in self._entries.values() for entry in named]
        return [(e.to_dict(), stamp(e.path) if e.path else self._library.show(e.doc).text) for e in asked]


def _read(journal: Path) -> dict[str, Answer]:
    known = {}
    for line in journal.read_bytes().splitlines() if journal.exists() else ():
        try:
            key, fields = json.loads(line)
            known[key] = Answer.from_dict(fields)
        except (ValueError, TypeError, KeyError):  # cut short by the stop: that question is asked again
            continue
    return known
