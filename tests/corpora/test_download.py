import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

from cws.cli import main
from cws.corpora import download
from cws.corpora.catalogue import CATALOGUE, Entry, RemoteFile

FILES = {"/train.pos": "我_PN 来_VV\r\n".encode(), "/test.seg": "他  去\n".encode()}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requested.append(self.path)
        content = self.server.files.get(self.path)
        if content is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", self.server.sizes.get(self.path, len(content)))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


def pinned(path):
    return RemoteFile(path[1:], download.blob_id(FILES[path]))


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.sizes, server.requested = dict(FILES), {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        monkeypatch.setattr(download, "HOST", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("CWS_DATA", str(tmp_path))
        files = {"train": pinned("/train.pos"), "test": pinned("/test.seg")}
        monkeypatch.setitem(CATALOGUE, "toy", Entry("simplified", "A toy", "play only", files))
        yield server
        server.shutdown()


def run(*arguments, answer=None):
    return CliRunner().invoke(main, ["corpora", "download", *arguments], input=answer)


def test_the_checksum_is_gits():
    assert download.blob_id(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_shows_the_terms_then_converts(tmp_path):
    result = run("toy", answer="y\n")
    assert "play only" in result.stderr
    assert (tmp_path / "toy/train.txt").read_bytes() == "我 来\n".encode()
    assert (tmp_path / "toy/test.txt").read_bytes() == "他 去\n".encode()


@pytest.mark.parametrize("answer", ["n\n", "\n", ""])
def test_nothing_is_requested_without_consent(server, answer):
    result = run("toy", answer=answer)
    assert (result.exit_code, server.requested) == (1, [])
    assert "--yes" in result.stderr


@pytest.mark.parametrize(
    ("content", "size", "message"),
    [(None, 0, "404"), (b"corrupt", 7, "checksum"), (FILES["/test.seg"][:4], 9, "complete")],
)
def test_a_bad_file_leaves_no_corpus(server, tmp_path, content, size, message):
    server.files["/test.seg"], server.sizes["/test.seg"] = content, size
    result = run("toy", "--yes")
    assert result.exit_code == 1
    assert "/test.seg" in result.stderr.splitlines()[-1]
    assert message in result.stderr.splitlines()[-1]
    assert not list(tmp_path.iterdir())


def test_an_oversized_file_is_cut_off(monkeypatch):
    monkeypatch.setattr(download, "MAX_FILE_BYTES", 5)
    assert "larger than" in run("toy", "--yes").stderr


def test_only_missing_files_are_fetched(server, tmp_path):
    (tmp_path / "toy").mkdir()
    (tmp_path / "toy/train.txt").write_text("my own")
    assert run("TOY", "--yes").exit_code == 0
    assert "already" in run("toy").stderr
    assert server.requested == ["/test.seg"]
    assert (tmp_path / "toy/train.txt").read_text() == "my own"


def test_the_scorer_is_saved_unchanged_from_a_mirror(server, tmp_path, monkeypatch):
    monkeypatch.setitem(download.SCORER.files, "score", pinned("/train.pos"))
    server.files = {"/mirror/train.pos": FILES["/train.pos"]}
    run("scorer", "--yes", "--mirror", f"{server.url}/mirror/")
    assert (tmp_path / "scorer/score.pl").read_bytes() == FILES["/train.pos"]


@pytest.mark.parametrize(("name", "message"), [("ckip", "import PATH"), ("pkuu", "from pku, msr")])
def test_every_name_is_checked_first(server, name, message):
    assert message in run(f"toy,{name}", "--yes").stderr
    assert not server.requested


REAL_DATA = Path(os.environ.get("CWS_DATA", ""))


@pytest.mark.skipif(not (REAL_DATA.parent / "icwb2").is_dir(), reason="needs icwb2 by $CWS_DATA")
@pytest.mark.parametrize("name", ["pku", "msr", "as", "cityu"])
def test_the_official_gold_files_match_their_pins(server, tmp_path, name):
    (tmp_path / name).mkdir()
    (tmp_path / name / "train.txt").touch()
    for file in download.missing_files(name).values():
        copy = REAL_DATA.parent / "icwb2/gold" / Path(file.path).name
        server.files[f"/{file.path}"] = copy.read_bytes()
    assert run(name, "--yes").exit_code == 0
    assert (tmp_path / name / "test.txt").read_bytes() == (
        REAL_DATA / name / "test.txt"
    ).read_bytes()
