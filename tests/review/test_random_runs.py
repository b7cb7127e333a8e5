"""Whatever is done to a review and its files, each standing check stays on its own paper, with its value."""

import csv
import io
import json
import random
import shutil
from dataclasses import dataclass, field
from decimal import Decimal

import pytest
from openpyxl import load_workbook

NAMES = [f"{number}.md" for number in range(1, 7)]
WORDS = "oak elm yew fir ash box lime pine plum pear wind rain snow hail mist dew clay sand loam peat".split()  # noqa: SIM905
TYPED = {"1,250": "1250", "$3bn": "3000000000", "(40)": "-40", "2.5 mg": "2.5", "twelve": "12"}


@dataclass
class Paper:
    """Its title is its own, and tells which row is its."""

    title: str
    text: str
    name: str | None  # of its file
    shown: bool = False  # it has a row that is not taken out
    taken_out: bool = False
    checks: list = field(default_factory=list)  # that were not undone: (answer, the text, the question)


class Run:
    def __init__(self, library, situate, home, seed):
        self.library, self.situate, self.home, self.chance = library, situate, home, random.Random(seed)
        self.papers, self.question, self.copies = [], "How much?", 0
        (home / "papers").mkdir(parents=True)
        (home / "form.jsonl").write_text(json.dumps({"_id": "sum", "text": self.question, "type": "number"}))
        self.save()
        self.save()
        self.run_again()

    @property
    def review(self):
        return self.library.review(self.home / "r.review")

    def file(self, name):
        return self.home / "papers" / name

    def pick(self, fits):
        return self.chance.choice([paper for paper in self.papers if fits(paper)] or [None])

    def row(self, paper):
        return next(row.id for row in self.review.rows() if row.about["title"] == paper.title)

    def sentence(self):
        return f"The {' '.join(self.chance.choices(WORDS, k=12))} is here.\n"

    def take_name(self, paper, name):
        for other in self.papers:
            other.name = None if other.name == name else other.name
        paper.name = name

    def save(self):
        """Perhaps over another paper."""
        title = f"Paper {len(self.papers)}"
        self.papers.append(paper := Paper(title, f"# {title}\n\n{self.sentence()}{self.sentence()}", None))
        self.take_name(paper, self.chance.choice(NAMES))
        self.file(paper.name).write_text(paper.text)

    def rename(self):
        """Once, or in a chain: 2 to 3, and 1 to 2."""
        name = self.chance.choice(NAMES)
        for _ in range(self.chance.choice((1, 2))):
            if paper := self.pick(lambda paper: paper.name not in (None, name)):  # noqa: B023
                self.file(old := paper.name).replace(self.file(name))
                self.take_name(paper, name)
                name = old

    def edit(self):
        if paper := self.pick(lambda paper: paper.name and paper.shown):
            paper.text += self.sentence()
            self.file(paper.name).write_text(paper.text)

    def copy(self):
        self.copies += 1
        self.home = shutil.copytree(self.home, self.home.with_name(f"copy {self.copies}"))

    def check(self):
        if paper := self.pick(lambda paper: paper.shown):
            answer = self.chance.choice([*TYPED])
            if [(answer, paper.text, self.question)] != paper.checks[-1:]:
                paper.checks.append((answer, paper.text, self.question))
            self.review.check(self.row(paper), "sum", answer)

    def undo(self):
        if paper := self.pick(lambda paper: paper.shown and paper.checks):
            paper.checks.pop()
            self.review.undo(self.row(paper))

    def remove(self):
        if paper := self.pick(lambda paper: paper.shown):
            self.review.remove(self.row(paper))
            paper.shown, paper.taken_out = False, True

    def add(self):
        if paper := self.pick(lambda paper: paper.name and not paper.shown):
            self.review.add(self.file(paper.name))
            paper.shown, paper.taken_out = True, False

    def reword(self):
        self.question = self.chance.choice(["How much?", "What sum?", "Which amount?"])
        self.review.add_columns([{"_id": "sum", "text": self.question, "type": "number"}])

    def run_again(self):
        arguments = self.home / "r.review", self.home / "papers", "--queries", self.home / "form.jsonl"
        assert self.situate("review", *arguments).code == 0
        for paper in self.papers:
            paper.shown |= bool(paper.name) and not paper.taken_out

    def verify(self):
        (review := self.review).fill()
        rows = {row.id: row for row in review.rows()}
        papers = {paper.title: paper for paper in self.papers if paper.shown}
        assert sorted(row.about["title"] for row in rows.values()) == sorted(papers)
        assert all(rows[self.row(paper)].path == str(self.file(paper.name)) for paper in papers.values() if paper.name)
        standing = {title: paper.checks[-1] for title, paper in papers.items() if paper.checks}
        assert {
            rows[cell.row].about["title"]: (cell.text, cell.flagged) for cell in review.table()["cells"] if cell.checked
        } == {
            title: (answer, (text, question) != (papers[title].text, self.question))
            for title, (answer, text, question) in standing.items()
        }
        sheets = (
            csv.reader(io.StringIO(review.export("csv").decode())),
            load_workbook(io.BytesIO(review.export("xlsx"))).active.values,
        )
        for _, *lines in sheets:
            values = {line[1]: Decimal(str(line[2])) for line in lines if line[1] in standing}
            assert values == {title: Decimal(TYPED[check[0]]) for title, check in standing.items()}


@pytest.mark.usefixtures("no_models")
@pytest.mark.parametrize("seed", range(3))
def test_checks_stay_on_their_papers(library, situate, tmp_path, seed):
    run = Run(library, situate, tmp_path.resolve() / "project", seed)
    steps = [run.save, run.rename, run.edit, run.check] * 2 + [
        run.copy,
        run.undo,
        run.remove,
        run.add,
        run.reword,
        run.run_again,
    ]
    for step in run.chance.sample(steps * 2, 2 * len(steps)):
        step()
        run.verify()
