"""The studio's guards and bookkeeping, without its page."""

import ast
import gc
import http.client
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import modiffae
from modiffae import formats
from modiffae.editing import pipeline
from modiffae.errors import ModiffaeError
from modiffae.viewer.studio import Studio
from modiffae.viewer.studio.tab import Tab
from modiffae.viewer.studio.wording import sentence

LIMIT = 200_000
WORK = {"clip": {"id": "a", "name": "a.c3d"}, "targets": {"form": "correct"}}


@pytest.fixture(scope="module")
def studio():
    with Studio(port=0, upload_limit=LIMIT) as running:
        yield running


@pytest.fixture
def other_site():
    """An empty page on another loopback port."""

    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Blank) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def ask(url, path, body=None, **headers):
    """The status and the content. A header that is None is left out."""
    headers = {name: value for name, value in ({"Origin": url} | headers).items() if value}
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)
    body = json.dumps(body) if isinstance(body, dict) else body
    connection.request("GET" if body is None else "POST", path, body, headers)
    with connection.getresponse() as response:
        answer = response.status, response.read()
    connection.close()
    return answer


def test_it_answers_only_under_its_own_name_and_to_its_own_page(studio):
    assert studio.url.startswith("http://127.0.0.1:")
    assert ask(studio.url, "/", Origin=None)[0] == 200
    assert ask(studio.url, "/", Host="rebound.example")[0] == 403
    assert ask(studio.url, "/static/../tab.py")[0] == 404
    for origin in (None, "null", "http://other.example", "http://127.0.0.1:1"):
        assert ask(studio.url, "/tabs/t/files/a", b"x", Origin=origin)[0] == 403


def test_a_page_of_another_origin_can_neither_send_to_it_nor_frame_it(studio, page, other_site):
    page.goto(other_site)
    with page.expect_response(lambda response: "/files/" in response.url) as sent:
        attempt = "url => fetch(url, {method: 'POST', mode: 'no-cors', body: 'x'}).catch(() => 0)"
        page.evaluate(attempt, f"{studio.url}/tabs/other/files/a")
    assert sent.value.status == 403
    with page.expect_event("console", lambda line: "frame-ancestors" in line.text):
        page.set_content(f'<iframe src="{studio.url}"></iframe>')


def test_a_taken_port_is_refused():
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(ModiffaeError, match="--port"),
    ):
        Studio(port=taken.getsockname()[1])


def test_a_large_upload_is_refused_whether_it_declares_its_size_or_not(studio):
    path = "/tabs/large/files/a"
    assert ask(studio.url, path, b"", **{"Content-Length": str(LIMIT + 1)})[0] == 413
    assert ask(studio.url, path, iter([bytes(LIMIT + 1)]))[0] == 413
    assert ask(studio.url, "/tabs/large/show", WORK)[0] == 409


def test_choices_that_make_no_sense_are_refused(studio):
    status, content = ask(studio.url, "/tabs/t/show", WORK | {"strength": "much"})
    assert status == 400 and b"strength" in content


def test_tabs_share_no_file_and_a_closed_tab_leaves_none(studio, example):
    content = formats.to_bytes(example, ".c3d")
    ask(studio.url, "/tabs/one/files/a", content)
    assert ask(studio.url, "/tabs/one/show", WORK)[0] == 200
    assert ask(studio.url, "/tabs/two/show", WORK)[0] == 409

    def held():
        gc.collect()
        return any(
            type(one) is Tab and content in one.contents.values() for one in gc.get_objects()
        )

    assert held()
    ask(studio.url, "/tabs/one/forget", b"")
    assert not held()


def test_a_moved_slider_reads_nothing_again_and_a_fault_ends_no_tab(studio, example, monkeypatch):
    ask(studio.url, "/tabs/slider/files/a", formats.to_bytes(example, ".c3d"))
    ask(studio.url, "/tabs/slider/show", WORK)
    monkeypatch.setattr(pipeline, "read_source", None)
    monkeypatch.setattr(formats, "_check_seen", None)
    cut = WORK | {"clip": WORK["clip"] | {"start": 0.1}}
    assert ask(studio.url, "/tabs/slider/show", cut)[0] == 500
    _, content = ask(studio.url, "/tabs/slider/show", WORK | {"strength": 1.2})
    assert "at strength 1.2" in json.loads(content)["text"]


def test_no_message_that_can_reach_the_studio_keeps_a_flag():
    root, texts = Path(modiffae.__file__).parent, []
    for package in ("body", "cleanup", "differences", "editing", "formats", "segments"):
        for path in (root / package).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text("utf-8")))
            texts += [node.value for node in nodes if isinstance(node, ast.Constant)]
    flagged = [text for text in texts if isinstance(text, str) and re.search(r"--[a-z]", text)]
    assert len(flagged) > 10
    assert [text for text in flagged if "--" in sentence(f"a.c3d: is odd; {text}")] == []


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl+C cannot be sent to a child process")
def test_the_command_serves_its_clip_until_interrupted(example, tmp_path):
    modiffae.write(example, clip := tmp_path / "mine.c3d")
    command = [sys.executable, "-m", "modiffae", "studio", clip, "--port=0", "--no-browser"]

    def heed_ctrl_c():  # a shell's background jobs ignore it
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=heed_ctrl_c) as process:
        try:
            url = process.stdout.readline().decode().strip()
            given = re.search(r"given-\d+", ask(url, "/")[1].decode())[0]
            _, content = ask(url, "/tabs/t/show", {"clip": {"id": given, "name": "mine.c3d"}})
            assert json.loads(content)["scene"]["actors"][0]["frames"] == example.frames
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()
