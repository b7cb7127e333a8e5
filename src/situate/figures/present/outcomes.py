"""An outcome as an Answer, with all that is needed to check it."""

from dataclasses import replace

from situate.figures.outcome import Outcome
from situate.figures.present.ledgers import entry_hits, of_ledger
from situate.figures.present.tables import of_table, row_hit
from situate.figures.program import to_json
from situate.figures.refusal import Refusal
from situate.figures.sources.ledger import Ledger
from situate.figures.sources.sheet import StoredTable
from situate.records import Answer


def present(outcome: Outcome) -> Answer:
    relation, value = outcome.relation, outcome.value
    if isinstance(value, Refusal):
        if isinstance(relation, Ledger):
            return value.answer(entry_hits(relation, (), value.rows, 3))
        assert isinstance(relation, StoredTable)
        origins = list(dict.fromkeys(relation.origins[row] for row in value.rows))[:5]
        return value.answer([row_hit(*origin, ()) for origin in origins])
    answer = of_ledger(relation, outcome, value) if isinstance(relation, Ledger) else of_table(outcome, value)
    if isinstance(value, tuple) and len(value) == 1 and (day := outcome.results[0].ranked_day):
        answer = replace(answer, value=to_json(value) | to_json(day))
    warnings = [*relation.warnings, *outcome.notes, *(text for own in outcome.results for text in own.warnings)]
    confidence = round(min(outcome.chance, 1), 3) or None
    return replace(answer, warnings=tuple(dict.fromkeys([*warnings, *answer.warnings])), confidence=confidence)
