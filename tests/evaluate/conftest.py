import json

import pytest

from situate.evaluate import system

FACTS = {
    "harbour": ["The ferry leaves the pier at nine.", "A red lamp marks the reef.", "Otto keeps the lighthouse."],
    "bakery": ["Rye dough rises overnight.", "The oven burns birch logs.", "Marta sells buns on Fridays."],
    "orchard": ["Pears ripen in September.", "Bees live in five hives.", "The cider press was built of oak."],
}
ASKED = [
    ("When does the ferry leave?", "harbour", 0, "at nine"),
    ("What does the oven burn?", "bakery", 1, "birch logs"),
    ("What was the cider press built of?", "orchard", 2, "oak"),
    ("Who keeps the lighthouse?", "harbour", 2, "Otto"),
]


@pytest.fixture(scope="session")
def indexes(tmp_path_factory):
    return tmp_path_factory.mktemp("indexes")


@pytest.fixture(autouse=True)
def own_indexes(indexes, monkeypatch):
    monkeypatch.setattr(system, "indexes_folder", lambda: indexes)


@pytest.fixture(scope="session")
def beir(tmp_path_factory):
    """Three documents, and questions with evidence in every third. The last has no judgement, as in a BEIR split."""
    folder = tmp_path_factory.mktemp("beir")
    texts = {doc: " ".join(facts) for doc, facts in FACTS.items()}
    questions, qrels = [], ["query-id\tcorpus-id\tscore", "q0\tbakery\t1"]
    for number, (text, doc, place, answer) in enumerate(ASKED):
        start = texts[doc].index(fact := FACTS[doc][place])
        evidence = [{"doc": doc, "start": start, "end": start + len(fact)}]
        questions.append({"_id": f"q{number}", "text": text, "answers": [answer], "evidence": evidence})
        qrels.append(f"q{number}\t{doc}\t2")
    questions.append({"_id": "unjudged", "text": "Is it raining?"})
    corpus = [{"_id": doc, "text": text} for doc, text in texts.items()]
    for name, records in (("corpus", corpus), ("queries", questions)):
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, records)))
    (folder / "qrels").mkdir()
    (folder / "qrels" / "test.tsv").write_text("\n".join(qrels))
    return folder
