"""Where the C comes from: an option, the environment, or what `fetch` downloaded."""

import socket
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from internal.cpython import fetch
from internal.cpython.ctext import cache_directory, find_c_text
from internal.cpython.index import BYTECODES, CEVAL, FILES, GENOBJECT
from internal.errors import UsageError
from internal.files import replace_file


class Handler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def base_url(checkout, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=checkout)) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()
        thread.join()


def test_there_may_be_none():
    assert find_c_text() == {}


def test_the_option_comes_before_the_environment(checkout, monkeypatch, tmp_path):
    monkeypatch.setenv("GENMIRROR_CPYTHON", str(checkout))
    assert find_c_text()[GENOBJECT][386] == "c_line_387();"
    monkeypatch.setenv("GENMIRROR_CPYTHON", str(tmp_path / "absent"))
    assert list(find_c_text(checkout)) == list(FILES)
    with pytest.raises(UsageError, match=r"GENMIRROR_CPYTHON: .*absent is not a directory"):
        find_c_text()


def test_a_checkout_saved_on_windows_is_the_same(checkout):
    clean, path = find_c_text(checkout), checkout / GENOBJECT
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert find_c_text(checkout) == clean


def test_other_c_is_refused_rather_than_misaligned(xref, checkout):
    (checkout / GENOBJECT).write_bytes(b"\xff other")
    status, _, errors = xref("gen_close", "--cpython", checkout)
    assert status == 2 and "its hash differs" in errors and "xref drift" in errors


def test_only_genobject_has_to_be_there(xref, checkout):
    (checkout / CEVAL).unlink()
    assert "c_line_387" in xref("gen_close", "--cpython", checkout)[1]
    assert "xref fetch" in xref("_PyEval_GetANext", "--cpython", checkout)[1]
    (checkout / GENOBJECT).unlink()
    assert "is not a CPython checkout" in xref("gen_close", "--cpython", checkout)[2]


def test_files_that_a_checkout_lacks_or_has_changed_are_named(xref, checkout):
    assert xref("gen_close", "--cpython", checkout)[2] == ""
    (checkout / CEVAL).unlink()
    (checkout / BYTECODES).write_text("of another release")
    status, output, errors = xref("SEND", "--cpython", checkout)
    assert status == 0 and "another release" not in output
    assert f"lacks {CEVAL}, so" in errors and f"differs from 3.14.7 in {BYTECODES}, so" in errors


def test_the_first_releases_cache_serves_for_its_three_files(xref, checkout, base_url):
    for file in (GENOBJECT, BYTECODES, CEVAL):
        replace_file(cache_directory() / file, (checkout / file).read_bytes())
    for query in ("gen_close", "SEND", "_PyEval_GetANext"):
        _, output, errors = xref(query)
        assert "c_line_" in output and "xref fetch" not in output + errors
    assert "xref fetch" in xref("stopiteration_error")[1]
    assert GENOBJECT not in xref("fetch", "--base-url", base_url)[1]
    assert "c_line_143" in xref("stopiteration_error")[1]


def test_what_was_fetched_is_used_from_then_on(xref, base_url):
    status, output, _ = xref("fetch", "--base-url", base_url)
    assert status == 0 and str(cache_directory()) in output
    assert "c_line_387" in xref("gen_close")[1]
    assert "already" in xref("fetch", "--base-url", f"{base_url}absent")[1]


def test_fetching_mends_a_damaged_cache(xref, base_url):
    xref("fetch", "--base-url", base_url)
    (cache_directory() / GENOBJECT).write_text("damaged")
    assert GENOBJECT not in find_c_text()
    assert xref("fetch", "--base-url", base_url)[1].startswith(f"Fetched {GENOBJECT} into")
    assert list(find_c_text()) == list(FILES)


@pytest.mark.parametrize(
    ("content", "expected"),
    [(None, "HTTP 404"), (b"other", "its hash differs"), (b"x" * (fetch.LARGEST_FILE + 1), "MiB")],
    ids=["absent", "different", "huge"],
)
def test_one_bad_file_keeps_nothing(xref, checkout, base_url, content, expected):
    (checkout / CEVAL).unlink()
    if content:
        (checkout / CEVAL).write_bytes(content)
    status, _, errors = xref("fetch", "--base-url", base_url)
    assert status == 2 and expected in errors and CEVAL in errors
    assert not cache_directory().exists()


def test_a_server_that_never_answers(xref, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(fetch, "TIMEOUT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        status, _, errors = xref("fetch", "--base-url", url)
    assert status == 2 and "timed out" in errors


def test_an_address_that_is_not_a_url(xref):
    status, _, errors = xref("fetch", "--base-url", "nonsense")
    assert status == 2 and "cannot fetch nonsense/Objects/genobject.c" in errors


def test_a_cache_that_cannot_be_written(xref, base_url, tmp_path):
    (tmp_path / "cache").write_text("a file")
    status, _, errors = xref("fetch", "--base-url", base_url)
    assert status == 2 and "cannot write" in errors
