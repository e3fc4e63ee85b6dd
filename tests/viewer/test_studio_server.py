"""The studio's guards and bookkeeping, around a stand-in for a model."""

import gc
import http.client
import socket
import threading
import time
import weakref
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from viser import _messages
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from modiffae import formats
from modiffae.data.attributes import Attribute
from modiffae.errors import ModiffaeError
from modiffae.viewer.studio import Studio
from modiffae.viewer.studio.remote import Remote, time_slider
from modiffae.viewer.studio.worker import Worker

HOSTILE = "<script>document.title=1</script><img src=x onerror=document.title=1>{1+1}**b**"
LIMIT = 200_000


class StandIn:
    """Its every word is hostile, and its edit is to shrink the body."""

    attributes = (
        Attribute("form", "categorical", ("good", "bad")),
        Attribute(HOSTILE, "ordered", (HOSTILE, "plain")),
        Attribute("age", "numeric", low=12.3, high=57.0),
    )
    parts = ("legs", "arms")

    def __init__(self, motion):
        self.motion, self.requests, self.scored = motion, [], []

    def example(self):
        return self.motion

    def score(self, motion, **_):
        self.scored.append(weakref.ref(motion))
        read = {"familiar": True, "values": {HOSTILE: HOSTILE}, "confidence": {HOSTILE: 0.9}}
        return SimpleNamespace(
            **read,
            doubts=(),
            reasons=[HOSTILE],
            repetitions=[SimpleNamespace(**read, start=0, end=1)],
        )

    def edit_and_report(self, motion, targets, strength, **options):
        if targets.get("form") == "bad":
            raise RuntimeError("a fault in the model")
        self.requests.append((targets, strength, options))
        edited = replace(motion, positions=motion.positions * (1 - strength / 10))
        change = SimpleNamespace(name=HOSTILE, unit=HOSTILE, before=1.0, after=2.0, size=1)
        return SimpleNamespace(
            motion=edited, after=self.score(edited), changes=[change], notes=(HOSTILE,)
        )


@pytest.fixture(scope="module")
def model(squat):
    return StandIn(squat)


@pytest.fixture(scope="module")
def studio(model):
    with Studio(model, port=0, upload_limit=LIMIT) as running:
        yield running


@pytest.fixture
def tab(studio):
    with Remote(studio.url) as remote:
        remote.next("message")
        remote.next("edit")
        yield remote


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


def upload(tab, name, parts, declared):
    ids = {"source_component_uuid": "button", "transfer_uuid": name}
    facts = {"filename": name, "mime_type": "", "part_count": len(parts), "size_bytes": declared}
    tab.send("FileTransferStartUpload", **ids, **facts)
    for index, part in enumerate(parts):
        tab.send("FileTransferPart", **ids, part_index=index, content=part)


def status_of(studio, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(studio.url).netloc)
    connection.request("GET", path, headers=headers)
    status = connection.getresponse().status
    connection.close()
    return status


def test_only_its_own_page_is_served_and_only_under_its_own_name(studio):
    assert studio.url.startswith("http://127.0.0.1:")
    assert status_of(studio, "/") == 200
    assert status_of(studio, "/", Host="rebound.example") == 403
    assert status_of(studio, "/?websocket=elsewhere") == 404


@pytest.mark.parametrize("origin", [None, "null", "http://other.example"])
def test_a_websocket_needs_the_studios_origin(studio, origin):
    with pytest.raises(InvalidStatus, match="403"):
        connect(studio.url.replace("http", "ws"), origin=origin, proxy=None)


def test_a_page_of_another_origin_can_neither_connect_nor_frame_it(studio, page, other_site):
    attempt = """url => new Promise(done => Object.assign(
        new WebSocket(url), {onopen: () => done("open"), onerror: () => done("refused")}))"""
    page.goto(other_site)
    assert page.evaluate(attempt, studio.url.replace("http", "ws")) == "refused"
    with page.expect_event("console", lambda line: "frame-ancestors" in line.text):
        page.set_content(f'<iframe src="{studio.url}"></iframe>')


def test_nothing_can_ask_for_a_share_tunnel(studio):
    assert _messages.ShareUrlRequest not in studio._server._websock_server._incoming_handlers


def test_a_taken_port_is_refused(model):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(ModiffaeError, match="--port"),
    ):
        Studio(model, port=taken.getsockname()[1])


@pytest.mark.parametrize(
    ("parts", "declared"), [([], LIMIT + 1), ([bytes(LIMIT - 1), bytes(LIMIT)], LIMIT)]
)
def test_a_large_upload_is_refused_whatever_size_it_declares(tab, parts, declared):
    upload(tab, "large.c3d", parts, declared)
    assert "large.c3d: is larger than the studio's limit of 0.2 MB" in tab.next("message")["text"]


def test_tabs_share_no_clip_and_a_closed_tab_leaves_none(studio, model, tab, squat):
    content = formats.to_bytes(replace(squat, positions=squat.positions[:30]), ".c3d")
    with Remote(studio.url) as other:
        other.next("original")
        upload(other, "short.c3d", [content[:999], content[999:]], len(content))
        assert other.next("original")["actor"]["frames"] == 30
        uploaded = model.scored[-1]
        tab.set("form", "good")
        assert tab.next("edit")["actor"]["frames"] == squat.frames
    deadline = time.monotonic() + 20
    while uploaded() and time.monotonic() < deadline:
        gc.collect()
    assert uploaded() is None


def test_controls_become_the_arguments_of_the_edit(tab, model):
    for label, value in (
        ("age", "a number"),
        ("new age", 30.5),
        ("arms", False),
        ("Strength", 0.5),
    ):
        tab.set(label, value)
        tab.next("edit")
    options = {"keep": ("arms",), "subject": None, "mapping": None, "force": False}
    assert model.requests[-1] == ({"age": 30.5}, 0.5, options)


def test_a_fault_in_the_model_does_not_end_the_tab(tab):
    tab.set("form", "bad")
    assert "Something went wrong" in tab.next("message")["text"]
    tab.set("form", "good")
    assert tab.next("edit")["strength"] == 1


def test_the_slider_can_be_timed(studio, model):
    assert len(time_slider(studio.url, "form", "good", moves=3)) == 3
    assert [strength for _, strength, _ in model.requests[-3:]] == [0.95, 0.9, 0.85]


def test_a_waiting_job_is_replaced_by_a_newer_one():
    done, go, finished = [], threading.Event(), threading.Event()
    worker = Worker(lambda job: job())
    worker.submit("block", go.wait)
    for number in range(5):
        worker.submit("edit", lambda number=number: done.append(number))
    worker.submit("end", finished.set)
    go.set()
    assert finished.wait(20) and done == [4]
    worker.close(wait=True)


def test_names_and_labels_stay_text(studio, page, squat_path):
    page.goto(studio.url)
    expect(page.locator(".message")).to_contain_text("example", timeout=30_000)
    name = "<img src=x onerror=document.title=1><script>{1+1}.c3d"
    for content, place in ((b"junk", ".message"), (squat_path.read_bytes(), ".report h2")):
        file = {"name": name, "mimeType": "", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)
        expect(page.locator(place)).to_contain_text(name)
    page.get_by_label(HOSTILE).first.click()
    page.get_by_role("option", name=HOSTILE).click()
    expect(page.locator(".message")).to_contain_text(f"{HOSTILE} → {HOSTILE}")
    expect(page.locator(".report p").last).to_have_text(f"{HOSTILE}.")
    assert page.locator("#root script, #root img[src=x]").count() == 0
    assert page.title() == "modiffae studio"

    large = {"name": "large.c3d", "mimeType": "", "buffer": bytes(LIMIT + 1)}
    page.locator("input[type=file]").set_input_files(large)
    expect(page.locator(".message")).to_contain_text("large.c3d: is larger than")
