"""Search, through the command line and the facade."""

import json

import pytest

from situate.search.scoring import WEAK

FILLER = [
    "The council met on {n} March and approved the minutes of the last meeting.",
    "Rain delayed the harvest in field {n}, and the barley was left standing.",
    "Carriage {n} was repainted green before it went back into service.",
]


def filler(sentences, start=0):
    return " ".join(FILLER[n % 3].format(n=n) for n in range(start, start + sentences))


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8", newline="")
    return path


def test_hits_are_exact_slices_that_never_overlap(situate, tmp_path):
    text = (
        f"Two  spaces,\ta tab 😀 and a line.\r\n\r\n{filler(20)} The key is under the blue flowerpot. {filler(20, 20)}"
    )
    file = write(tmp_path / "note.txt", text)
    result = situate("search", "Where is the key hidden?", file, "--json")
    hits, stored = result.json["hits"], situate("show", file, "--json").json["text"]
    assert result.code == 0 and hits[0]["doc"] == str(file) and hits[0]["page"] is None
    assert all(stored[hit["start"] : hit["end"]] == hit["text"] for hit in hits)
    spans = sorted((hit["start"], hit["end"]) for hit in hits)
    assert all(end <= start for (_, end), (start, _) in zip(spans, spans[1:], strict=False))  # noqa: RUF007
    (marked,) = [stored[mark["start"] : mark["end"]] for mark in hits[0]["highlights"]]
    assert "blue flowerpot" in marked and marked in "The key is under the blue flowerpot."
    assert [hit["score"] for hit in hits] == sorted((hit["score"] for hit in hits), reverse=True)


def test_a_refrain_has_its_own_offset_each_time(library):
    refrain = "Blow, wind, and carry the sailors home."
    text = f"CHAPTER II\n\n{refrain}\n\nCHAPTER III\n\n{filler(12)}\n\nCHAPTER XXX\n\n{refrain}"
    library.add("song", text)
    hits = library.search("wind carry the sailors home", k=2)
    assert sorted(hit.end - len(refrain) for hit in hits) == [text.index(refrain), text.rindex(refrain)]
    assert {hit.section for hit in hits} == {"CHAPTER II", "CHAPTER XXX"}


def test_facts_are_found_anywhere_in_a_paragraph_of_30000_characters(library):
    facts = {
        "What colour is the heron's egg?": "The heron lays a pale blue egg.",
        "How deep is the well?": "The well is ninety feet deep.",
        "Who tuned the organ?": "A blind clockmaker tuned the organ.",
    }
    first, middle, last = facts.values()
    library.add("book", f"{filler(4)} {first} {filler(215)} {middle} {filler(215, 215)} {last}")
    assert len(library.show("book").text) > 30_000
    for question, fact in facts.items():
        assert fact in library.search(question, k=1)[0].text
        assert fact in library.search(question, k=1, fast=True)[0].text


@pytest.mark.parametrize(
    "question", ["Crohn's", '"unclosed', "p<0.05", "Expenses:Food", "C++", "NOT", "*", "double-blind", "COVID-19"]
)
def test_a_question_is_text_and_never_syntax(library, question):
    library.add("it", f"The form mentions {question} once.")
    library.add("other", filler(2))
    assert [hit.doc for hit in library.search(question)] == ["it", "other"]


@pytest.mark.parametrize(
    "arguments",
    [("search", " "), ("ask", ""), ("search",), ("search", "x" * 10_001, "."), ("search", "key", "/no/such/file")],
)
def test_bad_input_gets_one_line(situate, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = situate(*arguments)
    assert (result.code, result.out, len(result.err.splitlines())) == (2, "", 1)


def test_scope_comes_before_ranking(library, tmp_path):
    strong = [{"_id": n, "text": "Otters eat fish, and otters love fish.", "title": ""} for n in range(200)]
    write(tmp_path / "many" / "corpus.jsonl", "\n".join(map(json.dumps, strong)))
    weak = write(tmp_path / "one" / "river.txt", "An otter was once seen near the weir.")
    library.index(tmp_path)
    assert [hit.doc for hit in library.search("What do otters eat?", paths=tmp_path / "one")] == [str(weak)]


@pytest.mark.parametrize("speed", [(), ("--fast",)])
def test_search_says_when_nothing_matches_well(situate, tmp_path, speed):
    file = write(tmp_path / "minutes.txt", filler(12))
    result = situate("search", "How do black holes evaporate?", file, *speed)
    assert result.code == 1 and "Nothing matches well" in result.out
    assert situate("search", "What colour was carriage 5 repainted?", file, *speed).code == 0


def test_other_languages_are_reranked_and_marked(library):
    library.add("de", "Der Zug fährt um acht Uhr ab. Die Bäckerei am Markt öffnet sonntags nicht. Es regnet oft.")
    library.add("zh", "今天天气很好。患者每日服用阿司匹林100mg。")
    library.add("en", "The swimming pool is closed for repairs until June.")
    for question, doc, words in [
        ("Öffnet die Bäckerei am Sonntag?", "de", "Die Bäckerei"),
        ("患者服用什么药？", "zh", "阿司匹林"),
    ]:
        hit = library.search(question, explain=True)[0]
        assert hit.doc == doc and hit.score > WEAK and "reranker" in hit.explanation
        assert [words in hit.text[mark.start - hit.start : mark.end - hit.start] for mark in hit.highlights] == [True]
    assert library.search("¿Hasta cuándo está cerrada la piscina?")[0].doc == "en"


def test_another_language_neither_crowds_out_the_answer_nor_is_doubted_when_it_holds_it(library):
    library.add("en", "The baths will reopen in June, once the boiler has been replaced.")
    library.add("de", "Das Schwimmbad hat ein großes Becken. Die Bäckerei am Markt bleibt sonntags geschlossen.")
    assert library.search("When can we go swimming again?", fast=True)[0].doc == "en"
    hit = library.search("Is the bakery at the market closed on Sundays?", fast=True)[0]
    assert hit.doc == "de" and hit.score > WEAK


def test_explain_names_each_part(library):
    library.add("book", f"{filler(14)} The well is ninety feet deep. {filler(14, 14)}")
    explanation = library.search("How deep is the well?", explain=True)[0].explanation
    assert set(explanation) == {"terms", "around", "vector", "context", "reranker"}
    assert explanation["terms"] > 0 and explanation["context"] != 0


def test_a_passage_gains_for_a_name_that_only_the_passage_before_it_gives(library):
    def scene(name):
        return f"# {name} came ashore at dawn\n\n# Later\n\nShe buried the key under the pear tree.\n\n"

    library.add("sisters", "\n\n".join(f"{scene(name)}{filler(12)}" for name in ("Marit", "Odile")))
    for name in "Marit", "Odile":
        hits = library.search(f"Where did {name} bury the key?", fast=True, explain=True)
        near, far = (hit for hit in hits if "pear tree" in hit.text)
        assert near.explanation["around"] > far.explanation["around"] > 0
        assert (near.start < far.start) == (name == "Marit")


@pytest.mark.parametrize(
    "question", ["who paid for all this", "Wer hat das bezahlt?", "¿de dónde salió el dinero?", "source of fundng"]
)
def test_evidence_is_found_and_marked_in_words_that_the_question_lacks(library, question):
    said = "The survey was supported by a grant from the county wildlife trust."
    library.add("report", f"{filler(20)}\n\nWe thank the volunteers. {said} Maps are in the annex.\n\n{filler(20, 20)}")
    hit = library.search(question)[0]
    assert hit.text[hit.highlights[0].start - hit.start : hit.highlights[0].end - hit.start] == said


def test_a_near_miss_scores_far_below_an_answer(library):
    library.add("near", "Tenants pay a deposit before they move in. It is held in a separate account.")
    library.add("full", "Tenants pay a deposit of 900 euros before they move in. It is held in a separate account.")
    near, full = (library.search("how big is the deposit", doc=doc)[0].score for doc in ("near", "full"))
    assert near < 0.5 < full


def test_a_repeat_gives_way_to_a_passage_that_adds_something(library, monkeypatch):
    said = "Knee pain fell more with pool exercise than with walking."
    later = "At one year knee pain was still 12 points lower with pool exercise."
    library.add("paper", f"# Abstract\n\n{said}\n\n# Results\n\n{said}\n\n# Later\n\n{later}")

    def scores():
        return sorted(hit.score for hit in library.search("Did pool exercise ease knee pain?") if said in hit.text)

    lower, higher = scores()
    monkeypatch.setattr("situate.search.scoring.REPEAT", 0)
    assert scores()[0] > lower and scores()[1] == higher


def test_whole_documents_are_ranked_once_each_and_their_vectors_kept(library, monkeypatch):
    library.add(
        "bees", " ".join(f"In week {n} the hive gave honey, and the queen laid eggs in the comb." for n in range(16))
    )
    library.add("minutes", f"{filler(14)} Someone asked about a bee.")
    assert [hit.doc for hit in library.search("beekeeping", documents=True)] == ["bees", "minutes"]
    monkeypatch.setattr("situate.search.documents.section_vectors", lambda *_: pytest.fail("encoded again"))
    assert [hit.doc for hit in library.search("local government", documents=True)] == ["minutes", "bees"]


def test_a_file_of_queries_gives_a_line_each_within_its_scope(situate, tmp_path):
    texts = {"a": "The bridge opened in 1931.", "b": "The tunnel opened in 1994."}
    corpus = write(tmp_path / "corpus.jsonl", "\n".join(json.dumps({"_id": k, "text": t}) for k, t in texts.items()))
    asked = [{"_id": "1", "text": "When did the tunnel open?"}, {"_id": "2", "text": "black holes", "scope": "a"}]
    result = situate(
        "search", "--queries", write(tmp_path / "q.jsonl", "\n".join(map(json.dumps, asked))), corpus, "--json"
    )
    assert result.code == 0
    assert [(line["_id"], [hit["doc"] for hit in line["hits"]]) for line in result.lines] == [
        ("1", ["b", "a"]),
        ("2", ["a"]),
    ]


def test_a_documents_control_characters_never_reach_the_terminal(situate, tmp_path):
    file = write(tmp_path / "note.md", f"The alarm code is [red]4417[/red] \x1b[2J. {filler(4)}")
    out = situate("search", "What is the alarm code?", file).out.replace("»", "").replace("«", "")
    assert "[red]4417[/red]" in out and "\x1b" not in out and "note.md, line 1" in out.replace("\n", "")


def test_a_lone_word_that_the_text_has_is_no_weak_match(situate, tmp_path):
    file = write(
        tmp_path / "note.md", "# Gadgets\n\nRun `resetHygrometerQueue()` after an import, or the list is stale."
    )
    assert (situate("search", "hygrometer", file).code, situate("search", "saxophone", file).code) == (0, 1)
