from datetime import date

import pytest

from situate.figures.engine import Figures

AUTO = 'plugin "beancount.plugins.auto_accounts"\n'


class Shelf:
    """A folder of ledger files, asked as a whole."""

    def __init__(self, folder):
        self.folder, self.ledgers = folder, Figures()

    def write(self, *entries, name="main.bean", head=AUTO):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(head + "\n".join(entries) + "\n", encoding="utf-8")
        return path

    @staticmethod
    def entry(day, account, amount, payee="Shop", other="Assets:Bank", extra=""):
        return f'{day} * "{payee}" "" {extra}\n  {account}  {amount}\n  {other}\n'

    @property
    def files(self):
        return sorted(self.folder.rglob("*.bean"))

    def ask(self, question, today=date(2025, 1, 15)):
        return self.ledgers.ask_ledger(question, self.files, today)

    def run(self, program):
        return self.ledgers.run_ledger(program, self.files, date(2025, 1, 15))

    def amounts(self, question, **options):
        answer = self.ask(question, **options)
        assert answer.status == "answered", answer.reason
        return answer.value["amounts"]


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path.resolve())


@pytest.fixture
def ask_file(library, tmp_path):
    """Writes a file, and asks it as a user does."""

    def ask(question, text, name="report.md", **options):
        if not (path := tmp_path / name).exists():
            path.write_text(text, encoding="utf-8")
        return library.ask(question, paths=path, today=date(2025, 1, 15), **options)

    return ask
