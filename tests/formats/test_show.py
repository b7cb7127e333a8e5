def test_a_file_that_is_not_indexed_yet_is_shown(situate, tmp_path):
    (file := tmp_path / "note.html").write_text("<h1>Tides</h1><p>High at <b>noon</b>.")
    assert situate("show", file)[:2] == (0, "Tides\n\nHigh at noon.\n")
    (other := tmp_path / "note.doc").write_text("Old")
    assert "save it as DOCX" in situate("show", other).err
