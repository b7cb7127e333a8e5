import pytest

ABOUT = {"title": "Wind & water", "authors": ["Müller, A.", "Mill Society"], "year": 2019, "doi": "10.1000/w_1"}
RIS = """\
TY  - JOUR
TI  - Wind &
  water
AU  - Müller, A.
AU  - Mill Society
PY  - 2019/03/01/
DO  - https://doi.org/10.1000/w_1
L1  - LINK
ER  -

TY  - JOUR
TI  - Tide mills
PY  - 2001
"""
BIB = r"""
@article{wind, title = {{Wind} \& water}, author = {M{\"u}ller, A. and {Mill Society} and others},
  date = {2019-03-01}, DOI = {10.1000/w\_1}, file = {LINK}}
@book{wind, title = {Tide mills}, year = 2001}
"""


@pytest.mark.parametrize(
    ("name", "text", "link"),
    [
        ("zotero.ris", RIS, "mills/beck.md"),
        ("endnote.txt", RIS, "internal-pdf://mills/beck.md"),
        ("linked.ris", RIS, "file:///C:/Users/My%20Papers/beck.md"),
        ("zotero.bib", BIB, "Full Text:mills/beck.md:text/markdown"),
        ("windows.bib", BIB, r"Lost:C\:\\Zotero\\a.pdf:application/pdf;Text:C\:\\Zotero\\mills\\beck.md:text/plain"),
        ("jabref.bib", BIB, ":mills/beck.md:PDF"),
        ("jabref5.bib", BIB, r":mills/beck.md:PDF:https\://example.org/get?id=1"),
        ("bare.txt", BIB, "mills/beck.md"),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_records_become_rows_and_one_with_no_file_is_named(situate, library, mills, name, text, link, encoding):
    (file := mills.parent / name).write_text(text.replace("LINK", link), encoding, newline="\r\n")
    result = situate("review", mills.parent / "r.review", file)
    (row,) = library.review(mills.parent / "r.review").rows()
    assert (result.code, row.doc, row.cited) == (0, str(mills / "beck.md"), ABOUT)
    assert result.err.startswith("warning: no row for Tide mills (2001): it has no file")


def test_a_record_with_no_file_finds_its_row_by_title(review, mills):
    (file := mills.parent / "refs.ris").write_text("TY  - JOUR\nTI  - COLE MILL.\nPY  - 1999\nER  - \n")
    assert review.add(file) == ([], [])
    assert [row.to_dict()["year"] for row in review.rows()] == [None, None, 1999]


def test_a_bibliography_in_a_folder_is_named_and_gets_no_row(situate, library, mills):
    (mills / "export.txt").write_text(RIS)
    result = situate("review", mills.parent / "r.review", mills)
    assert [row.name for row in library.review(mills.parent / "r.review").rows()] == ["ash.md", "beck.md", "cole.md"]
    assert "export.txt is a bibliography" in result.err


def test_a_name_that_two_records_share_is_given_to_neither(library, mills):
    records = (f"TY  - JOUR\nTI  - Paper {n}\nL1  - files/{n}/ash.md\nER  - \n" for n in (1, 2))
    (file := mills.parent / "refs.ris").write_text("".join(records))
    added = library.review(mills.parent / "r.review").add(file)
    assert (added.rows, [skip.doc for skip in added.skipped]) == ([], ["Paper 1", "Paper 2"])


def test_a_missing_file_is_not_taken_for_another_of_its_name(library, mills):
    (mills / "ash.md").rename(mills / "Full Text.md")
    record = "TY  - JOUR\nTI  - {}\nL1  - files/ABCD/Full Text.md\nER  - \n"
    (file := mills.parent / "refs.ris").write_text(record.format("Tide mills"))
    added = (review := library.review(mills.parent / "r.review")).add(file)
    assert added.rows == [] and "was not found" in added.skipped[0].reason
    file.write_text(record.format("Ash Mill"))
    assert [row.name for row in review.add(file).rows] == ["Full Text.md"]


def test_a_damaged_record_stops_no_other(library, mills):
    (file := mills.parent / "refs.bib").write_text("@book{a, title = {Open\n\n@book{b, file = {mills/ash.md}}\n")
    added = library.review(mills.parent / "r.review").add(file)
    assert [row.name for row in added.rows] == ["ash.md"] and "line 1 is damaged" in added.skipped[0].reason


PUBMED = """\
PMID- 1
DP  - 2019 Mar 1
TI  - Wind &
      water.
AID - S0000-1 [pii]
AID - 10.1000/w_1 [doi]
FAU - Müller, A.
AU  - Müller A
CN  - Mill Society
"""
CSL = """[{"id": "w", "title": "Wind & <i>water</i>", "DOI": "10.1000/w_1", "issued": {"date-parts": [["2019", 3]]},
  "author": [{"family": "Müller", "given": "A."}, {"literal": "Mill Society"}]}]"""
CINAHL = RIS.replace("DO  - https://doi.org/", "M3  - Article\nL3  - ").partition("L1")[0]
ZOTERO = BIB.replace("{Wind}", r"{\textless}i{\textgreater}{Wind}{\textless}/i{\textgreater}").partition("@book")[0]


@pytest.mark.parametrize(
    ("name", "text"), [("a.nbib", PUBMED), ("a.txt", PUBMED), ("a.json", CSL), ("a.ris", CINAHL), ("a.bib", ZOTERO)]
)
def test_a_record_finds_its_paper_by_doi(library, tmp_path, name, text):
    (paper := tmp_path / "paper.md").write_text("---\ndoi: 10.1000/W_1\n---\nMills turn.")
    (file := tmp_path / name).write_text(text, encoding="utf-8")
    added = library.review(tmp_path / "r.review").add([paper, file])
    assert ([row.cited for row in added.rows], added.skipped) == ([ABOUT], [])


def test_mendeleys_path_has_tex_accents_and_no_leading_slash(library, tmp_path):
    (paper := tmp_path / "Müßig_à.md").write_text("Mills turn.")
    link = tmp_path.as_posix().lstrip("/").replace(":", r"$\backslash$:") + r"/M{\"{u}}{\ss}ig{\_}{\`{a}}.md"
    (file := tmp_path / "elsewhere" / "a.bib").parent.mkdir()
    file.write_text(BIB.replace("LINK", f":{link}:md"))
    assert [row.doc for row in library.review(tmp_path / "r.review").add(file).rows] == [str(paper)]


@pytest.mark.parametrize(
    ("links", "row"),
    [
        ("Supporting Information:a.md:text/markdown;Full Text:b.md:text/markdown", "b.md"),
        ("w-mmc1.md;b.md", "b.md"),
        ("c.md;b.md", "b.md"),
        ("c.md;gone.md", None),
    ],
)
def test_the_row_is_the_paper_and_its_supplement_is_named(library, tmp_path, links, row):
    for name, title in {"a": "Tables", "w-mmc1": "Data", "c": "Supplementary appendix", "b": "Of mills"}.items():
        (tmp_path / f"{name}.md").write_text(f"# {title}\n\nMills turn.")
    (file := tmp_path / "a.bib").write_text(BIB.replace("LINK", links).partition("@book")[0])
    added = library.review(tmp_path / "r.review").add(file)
    assert [own.name for own in added.rows] == [row] * bool(row)
    assert [links.partition(".md")[0].rpartition(":")[2] + ".md" in f"{s.doc} {s.reason}" for s in added.skipped] == [
        True
    ]
