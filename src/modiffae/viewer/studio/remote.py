"""Works a running studio as its page does, without a browser."""

import html
import json
import re
import time
from typing import Any, Self

import msgspec.msgpack
import viser
import zstandard
from websockets.sync.client import connect
from websockets.typing import Origin, Subprotocol

from modiffae.errors import ModiffaeError
from modiffae.viewer.studio.controls import STRENGTH

_FEED = re.compile(r'<studio-feed hidden name="(\w+)">(.*)</studio-feed>', re.DOTALL)
_PATIENCE = 60  # seconds
# viser counts a tab as open once it has heard where the camera is.
_CAMERA = {
    "wxyz": (1.0, 0.0, 0.0, 0.0),
    "position": (1.0, 1.0, 1.0),
    "look_at": (0.0, 0.0, 0.0),
    "up_direction": (0.0, 0.0, 1.0),
    "fov": 1.0,
    "near": 0.1,
    "far": 10.0,
    "image_height": 1,
    "image_width": 1,
}


class Remote:
    """A tab of the studio at `url`."""

    def __init__(self, url: str) -> None:
        self._socket = connect(
            url.replace("http", "ws", 1),
            origin=Origin(url),
            subprotocols=[Subprotocol(f"viser-v{viser.__version__}")],
            max_size=None,
            max_queue=None,
            proxy=None,
        )
        self._controls: dict[str, str] = {}  # label: viser's id
        self._unread: dict[str, dict[str, Any]] = {}
        self._tokens: set[str] = set()
        self.send("ViewerCameraMessage", **_CAMERA)

    def send(self, kind: str, **fields: object) -> None:
        self._socket.send(msgspec.msgpack.encode({"type": kind, **fields}))

    def set(self, label: str, value: object) -> None:
        while label not in self._controls:
            self._receive()
        self._unread.clear()
        self.send("GuiUpdateMessage", uuid=self._controls[label], updates={"value": value})

    def next(self, feed: str) -> dict[str, Any]:
        """Wait for news of the "original", the "edit" or the "message"."""
        while feed not in self._unread:
            self._receive()
        return self._unread.pop(feed)

    def _receive(self) -> None:
        packet = self._socket.recv(_PATIENCE)
        assert isinstance(packet, bytes)
        size = int.from_bytes(packet[8:16], "little")
        batch = msgspec.msgpack.decode(zstandard.decompress(packet[16 : 16 + size]))
        for message in batch["messages"]:
            properties = message.get("props") or message.get("updates") or {}
            if "label" in properties and "value" in message:
                self._controls[properties["label"]] = message["uuid"]
            if feed := _FEED.fullmatch(properties.get("content", "")):
                data = json.loads(html.unescape(feed[2]))
                if data["token"] not in self._tokens:  # viser can send a first content twice
                    self._tokens.add(data["token"])
                    self._unread[feed[1]] = data

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()


def time_slider(url: str, attribute: str, value: str, moves: int = 20) -> list[float]:
    """Seconds from each move of the strength slider until the new motion has arrived, ready to
    draw, when the studio at `url` edits its first clip to a named `value` of `attribute`."""
    times = []
    with Remote(url) as tab:
        tab.next("edit")
        tab.set(attribute, value)
        tab.next("edit")
        for move in range(moves):
            strength = round(0.95 - 0.05 * (move % 6), 2)
            time.sleep(0.05)  # lets the last move's report go out
            start = time.perf_counter()
            tab.set(STRENGTH, strength)
            shown = tab.next("edit").get("strength")
            times.append(time.perf_counter() - start)
            if shown != strength:
                raise ModiffaeError(f"the studio would not edit its clip to {attribute}={value}")
    return times
