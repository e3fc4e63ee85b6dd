import io
import shutil
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from kyokushin_fixture import perform, save

from modiffae.data.importers.download import download_zip
from modiffae.errors import ModiffaeError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, asked = self.server, self.headers["Range"]
        server.ranges.append(asked)
        if server.reply:
            status, headers, body = server.reply
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            return self.wfile.write(body)
        if self.path == "/moved":
            self.send_response(302)
            self.send_header("Location", "/Karate.zip")
            return self.end_headers()
        size = len(server.content)
        start = int(asked[6:-1]) if asked and server.honours_ranges else 0
        if start >= server.fails_from:
            return self.send_error(503)
        if start >= size:
            return self.send_error(416)
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", size - start)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        self.end_headers()
        return self.wfile.write(server.content[start : start + server.bytes_per_connection])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("a", bytes(range(256)) * 10)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.content, server.ranges, server.honours_ranges = content.getvalue(), [], True
        server.bytes_per_connection = server.fails_from = 10**9
        server.reply = None
        server.url = f"http://127.0.0.1:{server.server_port}/Karate.zip"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_broken_download_carries_on_in_the_next_run(server, tmp_path):
    target = tmp_path / "Karate.zip"
    server.bytes_per_connection, server.fails_from = 1000, 2000
    with pytest.raises(ModiffaeError, match="run the same command"):
        download_zip(server.url, target, print)
    assert not target.exists()
    server.ranges, server.fails_from = [], 10**9
    for _ in range(2):
        download_zip(server.url.replace("Karate.zip", "moved"), target, print)
    assert server.ranges == ["bytes=2000-"] * 2
    assert target.read_bytes() == server.content and list(tmp_path.iterdir()) == [target]


@pytest.mark.parametrize(("honours_ranges", "kept"), [(False, 500), (True, None)])
def test_an_ignored_range_and_a_finished_part(server, tmp_path, honours_ranges, kept):
    server.honours_ranges = honours_ranges
    (tmp_path / "k.zip.part").write_bytes(server.content[:kept])
    download_zip(server.url, tmp_path / "k.zip", print)
    assert (tmp_path / "k.zip").read_bytes() == server.content


def test_a_web_page_is_not_taken_for_the_zip(server, tmp_path):
    server.content = b"<html>Please log in</html>"
    with pytest.raises(ModiffaeError, match="did not send a zip"):
        download_zip(server.url, tmp_path / "k.zip", print)
    assert list(tmp_path.iterdir()) == []


PAGE = b"<!DOCTYPE html><p>Please wait</p>".ljust(900)
# Replies to a request for everything after the first 500 bytes of the file.
REPLIES = {
    "an empty 202": lambda file: (202, {"Content-Length": 0}, b""),
    "a 202 with a body": lambda file: (202, {}, file[:900]),
    "204": lambda file: (204, {}, b""),
    "an empty 200": lambda file: (200, {"Content-Length": 0}, b""),
    "a page": lambda file: (200, {"Content-Type": "text/html"}, PAGE),
    "JSON": lambda file: (200, {}, b'{"status": "queued"}'.ljust(900)),
    "a 200 that is cut off": lambda file: (200, {"Content-Length": len(file)}, file[:100]),
    "a 200 of no length that is cut off": lambda file: (200, {}, file[:100]),
    "a 200 with only the rest": lambda file: (200, {}, file[500:]),
    "a 206 with no range": lambda file: (206, {}, file[500:]),
    "a 206 from elsewhere": lambda file: (206, {"Content-Range": "bytes 9-99/999"}, file[9:100]),
    "a 206 that is a page": lambda file: (206, {"Content-Range": "bytes 500-1399/1400"}, PAGE),
    "a 206 that overruns": lambda file: (206, {"Content-Range": "bytes 500-599/600"}, file),
    "a 206 of another length": lambda file: (
        206,
        {"Content-Range": "bytes 500-999/1000", "Content-Length": 9},
        file[:9],
    ),
    "an untrue 416": lambda file: (416, {}, b""),
    "403": lambda file: (403, {}, PAGE),
}


@pytest.mark.parametrize("reply", REPLIES)
def test_only_the_file_itself_changes_the_saved_part(server, tmp_path, reply):
    target, part = tmp_path / "k.zip", tmp_path / "k.zip.part"
    part.write_bytes(server.content[:500])
    server.reply = REPLIES[reply](server.content)
    with pytest.raises(ModiffaeError, match="run the same command"):
        download_zip(server.url, target, print)
    assert list(tmp_path.iterdir()) == [part] and part.read_bytes() == server.content[:500]
    server.reply = None
    download_zip(server.url, target, print)
    assert target.read_bytes() == server.content


def test_a_download_cut_off_after_an_inner_zip_is_not_whole(server, tmp_path):
    outer = io.BytesIO()
    with zipfile.ZipFile(outer, "w") as archive:
        archive.writestr("inner.zip", server.content)
    cut = outer.getvalue()[: outer.getvalue().rindex(b"PK\x01\x02")]
    server.reply = 200, {}, cut
    with pytest.raises(ModiffaeError, match="run the same command"):
        download_zip(server.url, tmp_path / "k.zip", print)
    assert (tmp_path / "k.zip.part").read_bytes() == cut


def test_one_command_downloads_and_imports(shared, server, tmp_path, cli):
    take = perform(shared, "B0367", "S01", "correct", [1], 200)
    save(tmp_path / "set", "B0367-S01-E01-T01", *take)
    shutil.make_archive(tmp_path / "served", "zip", tmp_path / "set")
    server.content = (tmp_path / "served.zip").read_bytes()
    shutil.copy(shared / "kyokushin_participants.csv", tmp_path)
    fetch = ("--download", "--url", server.url)
    outcome = cli("import", "kyokushin", tmp_path / "Karate.zip", "-o", tmp_path / "data", *fetch)
    assert outcome.code == 0
    assert "reverse_punch,4 dan" in (tmp_path / "data" / "labels.csv").read_text()
