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
