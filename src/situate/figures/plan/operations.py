"""What can be done with one subject: look it up, add it up, rank it, break it down."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from situate.figures.language import dates
from situate.figures.language.reading import first, union
from situate.figures.plan.scene import Draft, Filter, Mention, Scene
from situate.figures.plan.subjects import ROWS, measures
from situate.figures.program import Days, Query, leaves, measured, rewritten
from situate.figures.program.tree import BOUNDS
from situate.figures.relation import Column

PEOPLE = {"name", "_person", "employee", "customer", "supplier", "salesperson"}
ENDS = {
    "most": ("largest", "top"),
    "least": ("smallest", "bottom"),
    "more": ("largest", "top"),
    "less": ("smallest", "bottom"),
}


class Operations:
    def __init__(self, scene: Scene, selection: Sequence[Filter]) -> None:
        self.scene, self.relation, self.selection = scene, scene.relation, selection
        self.taken = union(own.mask for own in selection)
        self.cues = scene.live(self.taken)
        self.mentions = [own for own in scene.columns if not own.mask & self.taken]
        self.choice = next((own for own in selection if own.sides and "range" not in own.traits), None)

    @cached_property
    def rows(self) -> np.ndarray:
        if not self.relation.table:
            return np.arange(0)
        return self.relation.select(Query("count", tuple(own.condition for own in self.selection), self.relation.table))

    def over(self, subject: Draft) -> Iterator[Draft]:
        loose = (
            self.choice or self.relation.kind == "list"
        )  # else "or" joins two columns' filters, which nothing computes
        return (own if loose else replace(own, cues=own.cues - {"or"}) for own in self._over(subject))

    def _over(self, subject: Draft) -> Iterator[Draft]:
        query = subject.program
        if subject.form != ROWS:
            yield from self._sums(subject)
        yield from self._breakdowns(subject)
        if isinstance(query, Query) and query.measure == "total":
            if subject.form == ROWS or not query.table:
                yield from self._counts(subject, query)
                yield from self._in_order(subject, query)
            yield from self._extremes(subject, query)

    def _repeats(self, column: Column | None) -> bool:
        return not column or not self.relation.table or len(np.unique(column.codes[self.rows])) < len(self.rows)

    @cached_property
    def shows(self) -> list[Mention]:
        """What may be asked for of a row: the columns that are named, and those that name rows."""
        relation, asking = self.relation, self.scene.asking
        found = list(self.mentions)
        texts = [own for own in relation.columns.values() if own.kind == "text"]
        if not relation.table:
            flows = [own.condition.values for own in self.selection if own.slot == "flow"]
            single = (
                flows
                and len(flows[0]) == 1
                and not any(name.startswith(f"{flows[0][0]}:") for name in relation.known("account"))
            )
            usual = {"payee": "payee"} | ({} if single else {"category": "category"})
        else:
            usual = {own.name: "person" for own in texts if own.meanings & PEOPLE}
            usual = {
                own.name: "label"
                for own in sorted(texts[:4], key=lambda own: -len(own.names) // max(relation.size // 4, 1))[:1]
            } | usual
            usual |= {own.name: "first text" for own in texts[:1] if own.name not in usual}
        if relation.dated and (asking == "when" or "when" in self.cues):
            usual = {own.name: "date" for own in relation.columns.values() if own.dates}
        if self.cues.keys() & {"next", "previous"}:
            usual |= {
                own.condition.column: "same column"
                for own in self.selection
                if own.condition.column in relation.columns
            }
        if self.choice and "or" in self.cues and relation.table:
            usual[self.choice.condition.column] = "choice"
        found += [Mention(name, 0, (f"usual {why}",)) for name, why in usual.items()]
        return [
            own._replace(traits=tuple(f"show {trait}" for trait in (*own.traits, *self._kind(own)))) for own in found
        ]

    def _kind(self, mention: Mention) -> Iterator[str]:
        column = self.scene.column(mention)
        yield f"{column.kind if column else 'unit'} for {self.scene.asking}"
        if any(
            own.condition.column == mention.name and own.condition.test == "=" and not own.sides
            for own in self.selection
        ):
            yield "what is given"
        for word in column.name.lower().split()[:3] if column and not mention.mask and self.relation.table else ():
            yield f"{word} for {self.scene.asking}"

    def _beside(self, subject: Draft, mentions: Sequence[Mention]) -> list[Mention]:
        return [own for own in mentions if not own.mask & subject.mask]

    def _sums(self, subject: Draft) -> Iterator[Draft]:
        program, cues = subject.program, self.cues
        units = [own for own in self._beside(subject, self.mentions) if "unit" in own.traits]
        column = self.relation.column(program.of or "") if isinstance(program, Query) and program.table else None
        if column and isinstance(program, Query):
            standing = (
                "balance" in column.meanings and self.relation.dated and all(own.test == "in" for own in program.where)
            )
            if not standing and (len(self.rows) <= 1 or (not self._varies(column) and self.relation.kind != "records")):
                yield subject.then(replace(program, measure="lookup"), "cell")
            if "balance" in column.meanings and self.relation.dated and (standing or len(self.rows) != 1):
                until = tuple(
                    replace(c, values=(Days(None, program.days.end),)) if c.test == "in" else c for c in program.where
                )
                yield subject.then(
                    replace(program, measure="latest", where=until, show="amount"), "standing", cues="last"
                )
            if (
                column.kind == "key"
                or (len(self.rows) == 1 and not (self.relation.kind == "records" and "average" in cues))
                or ("balance" in column.meanings and self.relation.dated and "average" not in cues)
            ):
                return
        yield subject.then(program, "total", cues="or" * (not cues.keys() & ENDS.keys()))
        for unit in units if subject.form == "budget" and isinstance(program, Query) else ():
            yield subject.then(measured(program, "budget", unit.name), "budget per", unit, cues="by periodic")
        if (
            not all(isinstance(leaf, Query) and leaf.measure == "total" for leaf in leaves(program))
            or subject.form == "rate"
        ):
            return
        for name in cues.keys() & {"average", "median"} if isinstance(program, Query) else ():
            each = self.scene.reading.mask("item", "times") & (cues.get("by", 0) << 1)
            yield subject.then(
                measured(program, name),
                name,
                cues=f"{name} or" + " by" * bool(each or self._per_row()),
            )
        for unit in (own for own in units if own.name != "weekday" and cues.keys() & {"periodic", "by"}):
            if "average" in cues or self.scene.reading.before(unit.mask, ()) == "a":
                per = measured(program, "average", unit.name)
                yield subject.then(
                    per,
                    "average per",
                    unit,
                    cues="average by periodic",
                    traits=f"after_{self.scene.reading.before(unit.mask, ())[:4]}",
                )

    def _varies(self, column: Column) -> bool:
        return len(np.unique(column.codes[self.rows])) > 1

    def _per_row(self) -> bool:
        """ "Per invoice", where each row is one."""
        after = self.cues.get("by", 0) << 1
        return bool(after & self.scene.topic) or any(
            own.mask & after and not self._repeats(self.scene.column(own)) for own in self.mentions
        )

    def _breakdowns(self, subject: Draft) -> Iterator[Draft]:
        cues, reading = self.cues, self.scene.reading
        groups = [
            own
            for own in self._beside(subject, self.mentions)
            if own.traits[1].startswith("by") or own.mask & cues.get("periodic", 0)
        ]
        if (
            self.choice
            and self.choice.joined
            and self.relation.table
            and ("by" in cues or not reading.mask("sum", "total"))
        ):
            chosen = self.relation.column(self.choice.condition.column)
            groups.append(Mention(chosen.grain or chosen.name, 0, ("each side",)))
        if (
            not groups
            and cues.keys() & {"by", "periodic"}
            and reading.mask("by", "periodic") & ~reading.grammar
            and not self.relation.table
        ):
            groups.append(Mention("month" if "periodic" in cues else "category", 0, ("assumed",)))
        kinds = {leaf.measure for leaf in leaves(subject.program) if isinstance(leaf, Query)}
        if not groups or not kinds <= {"total", "balance"}:
            return
        counting = cues.keys() & {"many", "times"} and (subject.form == ROWS or not self.relation.table)
        ways = {"average": "average", "median": "median", "most": "largest", "least": "smallest"}
        eaches = {"count": ""} if counting and kinds == {"total"} else {}
        keyed = (
            isinstance(query := subject.program, Query)
            and query.table
            and query.of
            and self.relation.column(query.of).kind == "key"
        )
        if subject.form != ROWS and not keyed:
            eaches |= (
                {"balance": ""}
                if "balance" in kinds
                else {"total": ""} | {ways[own]: own for own in ways if own in cues}
            )
        period = next((own.condition.values for own in self.selection if own.condition.test == "in"), ())
        for group in groups:
            column = self.scene.column(group)
            edges = union(mask for word, mask in reading.pivot if word in ("end", "close"))
            traits = (
                *(f"group {own}" for own in group.traits),
                f"group {column.kind if column else 'unit'} {self._repeats(column)}",
            )
            for each, cue in eaches.items():

                def parted(query: Query, each: str = each, by: str = group.name) -> Query:
                    own = replace(query, measure="breakdown", by=by, each=None if each == "total" else each)
                    return own.narrowed(period=period) if each == "balance" and by in dates.UNITS else own

                words = Mention("", group.mask | edges, traits)
                yield subject.then(
                    rewritten(subject.program, parted), f"breakdown {each}", words, cues=f"by periodic {cue}"
                )

    def _counts(self, subject: Draft, query: Query) -> Iterator[Draft]:
        cues = self.cues
        if not cues.keys() & {"many", "times", "total"} or (self.relation.kind != "list" and not self._counts_rows()):
            return
        kinds = [
            own for own in self.shows if (own.mask or "distinct" in cues) and self._repeats(self.scene.column(own))
        ]
        kinds = [own for own in kinds if query.table or own.name != "tag" or not self.selection]
        unit = any(
            own.mask & self.scene.head & -self.scene.head and own.mask >= self.scene.head >> 1 for own in kinds
        )  # "how many days"
        different = (
            (unit or "distinct" in cues)
            and kinds
            and self.relation.kind != "list"
            and not self.scene.head & cues.get("item", 0)
        )
        if not different and (
            self.relation.kind != "matrix" or any(own.condition.test in BOUNDS for own in self.selection)
        ):
            yield subject.then(replace(query, measure="count"), "count", cues="or")
        for kind in kinds if "many" in cues else ():
            yield subject.then(replace(query, measure="distinct", by=kind.name), "distinct", kind, cues="or")

    def _counts_rows(self) -> bool:
        """Not so "how many hours", "how many dollars", or "how many chairs" beside a column of quantities."""
        scene, relation, asked = self.scene, self.relation, self.cues.get("many", 0) | self.cues.get("times", 0)
        if not asked or scene.reading.english[first(asked)] == "amount":
            return False
        last = 1 << scene.head.bit_length() >> 1
        if not relation.table or "times" in self.cues or scene.head & self.cues.get("item", 0):
            return True
        figures = [own.mask for own in self.mentions if (column := scene.column(own)) and column.kind == "number"]
        money = [mask for key, mask in scene.terms if key[1:].isupper()]
        goods = [own.mask for own in self.selection if "product" in relation.column(own.condition.column).meanings]
        counted = any(own.meanings & {"quantity", "stock"} for own in measures(relation))
        return not (union(figures) | union(money) | self.cues.get("units", 0)) & scene.head & -scene.head and not (
            counted and union(goods) & scene.head & (last | last >> 1)
        )

    @cached_property
    def counts(self) -> list[tuple[dict[str, int], Mention]]:
        """ "Top 3" and "second largest", as options of a query."""
        reading = self.scene.reading
        found: list[tuple[dict[str, int], Mention]] = [({}, Mention(""))]
        for word, mask in reading.pivot:
            if not mask & self.taken and word.isdecimal() and 0 < int(word) <= 100:
                found.append(({"n": int(word)}, Mention("", mask, ("so many",))))
            elif (
                not mask & self.taken
                and word[:-2].isdecimal()
                and word[-2:] in ("nd", "rd", "th")
                and int(word[:-2]) > 1
            ):
                found.append(({"place": int(word[:-2])}, Mention("", mask, ("in such a place",))))
        return found[:3]

    def _in_order(self, subject: Draft, query: Query) -> Iterator[Draft]:
        cues, table = self.cues, query.table
        shows = [own for own in self.shows if self.scene.column(own) and (table or own.name in ("date", "payee"))]
        shows += [
            Mention("amount", 0, (f"show amount for {self.scene.asking}",)),
            Mention("date", 0, (f"show day for {self.scene.asking}",)),
        ] * (not table)
        for show in shows if table and self.selection else ():
            column = self.relation.columns[show.name]
            if (column.kind != "number" or len(self.rows) > 1) and (
                "show what is given" not in show.traits or self.relation.kind == "list"
            ):
                values = min(len(np.unique(column.codes[self.rows])), 4)
                yield subject.then(
                    replace(query, measure="lookup", show=show.name),
                    "lookup",
                    show,
                    cues="or same" * (not self.choice),
                    traits=f"values_{values}",
                )
            for name in cues.keys() & {"next", "previous"} if len(self.rows) else ():
                yield subject.then(replace(query, measure=name, show=show.name), name, show, cues=name)
        if (
            not table
            and "when" in cues
            and not cues.keys() & {"first", "last"}
            and len({*self.relation.records[self.relation.select(query)]}) <= 1
        ):
            yield subject.then(replace(query, measure="latest"), "lookup", traits="its_date")
        keys = [Mention("")] + [
            own for own in self.mentions if (c := self.scene.column(own)) and c.dates and c is not self.relation.dated
        ]
        usual = next(iter(measures(self.relation)), None) if table and self.relation.kind == "records" else None
        shows += [Mention(usual.name, 0, (f"show usual money for {self.scene.asking}",))] if usual else []
        for options, count in self.counts:
            for cue, measure in (("first", "first"), ("last", "latest")):
                for show, key in (
                    ((show, key) for show in shows for key in keys)
                    if cue in cues or (cue == "first" and "place" in options)
                    else ()
                ):
                    shown = (
                        None
                        if show.name == "date" and not table
                        else "amount"
                        if table and show.name == query.of
                        else show.name
                    )
                    own = replace(query, measure=measure, show=shown, of=key.name or query.of, **options)  # type: ignore[arg-type]
                    yield subject.then(own, measure, show, count, key, cues=f"{cue} or")

    def _extremes(self, subject: Draft, query: Query) -> Iterator[Draft]:
        cues, table = self.cues, query.table
        comparing = (table and "or" in cues) or not (
            cues.keys() & {"versus", "or"} or self.scene.asking in ("amount", "many")
        )  # "who sold more"
        ends = {cue: ends for cue, ends in ENDS.items() if cue in cues and (cue in ("most", "least") or comparing)}
        ends |= {cue: ENDS[end] for cue, end in (("often", "most"), ("rarely", "least")) if cue in cues}
        column = self.relation.column(query.of) if table and query.of and subject.form != ROWS else None
        shows = self._beside(subject, self.shows)
        if self.choice and "or" in cues and self.relation.kind == "records":  # a comparison names the winner
            shows = [own for own in shows if own.name != self.choice.condition.column]
        named = any(
            own.mask & self.scene.head and (c := self.scene.column(own)) and c.kind == "text" for own in self.mentions
        )
        whereon = not table and any(
            self.scene.reading.before(mask, ()) == "most" for word, mask in self.scene.reading.pivot if word == "on"
        )
        whereon = whereon and not any(own.slot == "flow" for own in self.selection)
        for cue, (one, group) in ends.items():
            things = (
                cues.get("item", 0)
                | self.scene.topic
                | union(own.mask for own in self.mentions if (c := self.scene.column(own)) and c.kind == "key")
            )
            plural = union(
                mask for word, mask in self.scene.reading.pivot if word[-1] == "s" and mask & things & ~subject.mask
            )
            counted = (
                self.relation.kind in ("records", "ledger")
                and self.scene.reading.english[first(cues[cue])] in ("most", "fewest")
                and cues[cue] << 1 & plural & ~cues.get("sell", 0)
            )
            if counted and table and subject.form != ROWS:
                continue
            said = f"{cue} or by" + " more less" * (cue in ("most", "least") and "or" in cues)
            if column and column.kind == "key":  # the best rank is the smallest
                one = (
                    "smallest"
                    if one == "largest" and "rank" in column.meanings
                    else "largest"
                    if "rank" in column.meanings
                    else one
                )
            for options, count in self.counts:
                ranked = replace(query, measure=one, **options)  # type: ignore[arg-type]
                if subject.form != ROWS and cue not in ("often", "rarely"):
                    if not whereon and not (
                        named and self.relation.kind == "records" and self.scene.asking != "amount"
                    ):
                        yield subject.then(replace(ranked, measure=one), f"{one} figure", count, cues=cue)
                    for show in (
                        own
                        for own in shows
                        if self.scene.column(own) and own.name != query.of and (table or own.name in ("date", "payee"))
                    ):
                        yield subject.then(
                            replace(ranked, measure=one, show=show.name),
                            one,
                            show,
                            count,
                            cues=said,
                            traits=f"repeats_{self._repeats(self.scene.column(show))}",
                        )
                for show in (
                    own
                    for own in shows
                    if own.name != query.of and self._repeats(self.scene.column(own)) and (table or own.name != "date")
                ):
                    grouped = replace(ranked, measure=group, by=show.name)
                    if subject.form == ROWS or (not table and cues.keys() & {"often", "rarely", "times", "item"}):
                        yield subject.then(replace(grouped, rank="count"), f"{group} by count", show, count, cues=said)
                    if subject.form != ROWS and cue not in ("often", "rarely") and (not column or column.kind != "key"):
                        grouped = replace(grouped, rank="average" if "average" in cues else None)
                        yield subject.then(grouped, group, show, count, cues=f"{said} average")
                        if show.mask and self.scene.asking == "amount":
                            yield subject.then(
                                replace(grouped, show="amount"),
                                f"{group} figure",
                                show,
                                count,
                                cues=f"{said} average periodic",
                            )
