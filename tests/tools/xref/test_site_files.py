def test_the_site_is_written_beside_whatever_is_there(xref, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    status, output, _ = xref("--all", "--format", "html", "-o", tmp_path)
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    assert status == 0 and "xref fetch" in output
    assert 'id="gen_close"' in page and "<script src" not in page
    assert sorted(path.name for path in tmp_path.iterdir()) == ["index.html", "notes.txt"]
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_an_output_that_is_a_file(xref, tmp_path):
    (tmp_path / "site").write_text("mine")
    status, _, errors = xref("--all", "--format", "html", "-o", tmp_path / "site")
    assert status == 2 and "cannot write" in errors
