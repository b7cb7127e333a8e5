import json
import random
import shutil

import ir_measures
import pytest

from situate import Library


def lines(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_settings_side_by_side_with_runs_that_ir_measures_reads(situate, beir, library, tmp_path):
    names = ["default", "fast", "terms", "vectors", "documents"]
    result = situate("eval", beir, "--compare", *names, "--out", tmp_path, "--plot", tmp_path / "p.png", "--json")
    assert [line["setting"] for line in result.lines] == names
    rows = [row.split("\t") for row in (beir / "qrels" / "test.tsv").read_text().splitlines()[1:]]
    qrels = [ir_measures.Qrel(question, doc, int(grade)) for question, doc, grade in rows]
    measures = {"ndcg": ir_measures.nDCG @ 10, "recall": ir_measures.R @ 10, "mrr": ir_measures.RR @ 10}
    for number, line in enumerate(result.lines, 1):
        run = list(ir_measures.read_trec_run(str(tmp_path / f"{number}-{line['setting']}.trec")))
        theirs = ir_measures.calc_aggregate(measures.values(), qrels, run)
        for name, measure in measures.items():
            assert line["measures"][name] == pytest.approx(100 * theirs[measure], abs=0.01)
        assert line["questions"] == 4 and line["measures"]["top1"] == 100
        assert line["thirds"]["found"] == {"first": 1, "middle": 1, "last": 2}
        assert bool(line["p"]) == (number > 1)
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    assert not library.file.exists()


def test_the_hits_are_those_of_search_and_the_budget_cuts_them(situate, beir, tmp_path):
    result = situate("eval", beir, "--compare", "fast", "--budget", 30, "--out", tmp_path, "--json")
    assert result.json["by_position"]["found"] == {"first": 100, "middle": 0, "last": 0, "harmonic_mean": 0, "psi": 1}
    searched = situate("search", "--queries", beir / "queries.jsonl", beir / "corpus.jsonl", "--fast", "--json")
    assert [line["hits"] for line in lines(tmp_path / "1-fast.jsonl")] == [line["hits"] for line in searched.lines[:4]]


def test_ten_documents_are_ranked_even_if_one_holds_every_hit(situate, tmp_path):
    corpus = [{"_id": "long one", "text": "\n\n".join(f"Otter {n} otter otter, {'x' * 50}." for n in range(24))}]
    corpus += [{"_id": f"d{n}", "text": f"An otter met {n} ducks by a wide green pond in town."} for n in range(11)]
    (tmp_path / "corpus.jsonl").write_text("\n".join(map(json.dumps, corpus)))
    (tmp_path / "queries.jsonl").write_text('{"_id": 1, "text": "otter"}')
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels" / "dev.tsv").write_text("1\td0\t1")
    result = situate(
        "eval", tmp_path, "--compare", "terms,passage_size=100", "--budget", 9, "--out", tmp_path, "--json"
    )
    assert {hit["doc"] for hit in lines(tmp_path / "1-terms-passage-size-100.jsonl")[0]["hits"]} == {"long one"}
    run = [row.split() for row in (tmp_path / "1-terms-passage-size-100.trec").read_text().splitlines()]
    assert [row[2] for row in run[:2]] == ["long%20one", "d0"] and len(run) == 10
    assert result.json["measures"] == {"ndcg": 63.093, "recall": 100, "mrr": 50}


def test_a_sample_is_fixed_and_answers_are_scored(situate, beir, tmp_path):
    result = situate("eval", beir, "--compare", "ask", "--sample", 1, "--out", tmp_path, "--json")
    (line,) = lines(tmp_path / "1-ask.jsonl")
    assert line["_id"] == f"q{random.Random(0).sample(range(4), 1)[0]}"
    assert result.json["measures"]["f1"] > 0 and result.json["measures"]["cited"] == 100


def test_the_table_and_faithfulness(situate, beir):
    result = situate("eval", beir, "--compare", "terms", "terms,calibration=1", "--faithfulness", "--sample", 2)
    rows = {row.split()[0]: row.split()[1:] for row in result.out.splitlines() if row}
    assert rows["found"] == ["100.0", "100.0"] and rows["(2)"] == ["terms,calibration=1"]
    assert float(rows["comprehensiveness"][0]) > float(rows["comprehensiveness_random"][0])


def test_a_given_index_is_used_and_its_other_documents_do_not_compete(situate, beir, tmp_path):
    own = Library(tmp_path / "own.sqlite")
    own.add("rival", "When does the ferry leave? The ferry does leave.")
    result = situate("eval", beir, "--compare", "terms", "fast", "--index", own.file, "--json")
    assert [line["measures"]["top1"] for line in result.lines] == [100, 100]
    assert len(own.documents()) == 4


def test_notes_are_a_question_set(situate, tmp_path):
    (tmp_path / "book.txt").write_text("The ferry leaves at nine.")
    (tmp_path / "notes.jsonl").write_text(json.dumps({"note": "ferry", "quote": "at nine", "doc": "book.txt"}))
    assert situate("eval", tmp_path / "notes.jsonl", "--compare", "terms", "--json").json["measures"]["found"] == 100


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--compare", "fast", "quick"], "quick"),
        (["--compare", "fast,size=3"], "size=3"),
        (["--compare", "passage_size=big"], "number"),
        (["--compare", "fast", "calibration=7"], "0 to 1"),
        (["--compare", "fast", "adapter=missing.safetensors"], "missing.safetensors"),
        (["--compare", "fast", "passage_size=200", "--index", "x.sqlite"], "--index"),
        (["--sample", 0], "at least 1"),
        (["--budget", 0], "at least 1"),
        (["--plot", "p.txt"], ".png"),
        (["--jury", "model=x"], "url="),
    ],
)
def test_bad_options_are_refused_before_anything_runs(situate, beir, options, message):
    result = situate("eval", beir, *options, "--json")
    assert (result.code, result.out) == (2, "") and message in result.err


def test_a_folder_with_nothing_to_score_is_refused(situate, beir, tmp_path):
    assert "queries.jsonl" in situate("eval", tmp_path).err
    shutil.copy(beir / "corpus.jsonl", tmp_path)
    (tmp_path / "queries.jsonl").write_text('{"_id": "a", "text": "Why?"}')
    assert "qrels" in situate("eval", tmp_path).err
