"""Starts and stops the studio."""

import os
import socket
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Self

import uvicorn

from modiffae.api import Model
from modiffae.errors import ModiffaeError
from modiffae.motion import Motion
from modiffae.viewer.studio.app import LOOPBACK, application
from modiffae.viewer.studio.tab import Given

USUAL_PORT, MOST_BYTES = 8080, 200 * 10**6


class Studio:
    """Serves this computer only, from the moment it is made until it is closed.

    A new tab opens `clip`, or else an example. It offers `model` beside the packaged ones.
    """

    def __init__(
        self,
        model: Model | None = None,
        clip: Motion | None = None,
        *,
        port: int | None = None,
        mapping: Mapping[str, str] | None = None,
        upload_limit: int = MOST_BYTES,
    ) -> None:
        listener = _listen(port)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or replies wait 40 ms
        self.url = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        app = application(Given(model, clip, mapping or {}), upload_limit)
        config = uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=2)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=([listener],), daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._server.should_exit = True
        self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise ModiffaeError(f"port {port}: {cause}; choose another with --port") from None
