import random

from situate.index.snapshot import Snapshot
from situate.models.tokenizer import BytePairs


def test_a_long_question_costs_no_more_than_a_page_and_all_its_terms_count(library, monkeypatch):
    library.add("dose", "患者每日服用阿司匹林。")
    library.add("ferry", "渡轮中午从港口出发。")
    lengths, ids = [], BytePairs.ids

    def noting(self, text):
        lengths.append(len(found := ids(self, text)))
        return found

    monkeypatch.setattr(BytePairs, "ids", noting)
    looked_up, postings = [], Snapshot.postings
    monkeypatch.setattr(Snapshot, "postings", lambda *given: looked_up.append(given[1]) or postings(*given))
    filler = "".join(random.Random(0).choices([chr(code) for code in range(0x7000, 0x7400)], k=4990))
    hits = library.search(f"{filler}阿司匹林{filler}", fast=True, explain=True)
    assert [hit.doc for hit in hits if hit.explanation["terms"]] == ["dose"]
    assert 0 < max(lengths) < 2000 and len(looked_up) < 50
