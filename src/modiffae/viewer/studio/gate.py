"""Lets only the studio's own page, on this computer, reach viser.

viser answers any origin and has no hook for its handshake, so it is lent a stricter `serve` while
it starts.
"""

import io
import os
import re
import socket
from contextlib import redirect_stdout, suppress
from functools import cache
from http import HTTPStatus
from importlib.resources import files
from typing import Any

import viser
from viser import _messages
from websockets.asyncio import server as websocket_server
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from modiffae.errors import ModiffaeError
from modiffae.viewer.page import asset, player_script

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8080
_LARGEST_MESSAGE = 2**20  # bytes; the page uploads in parts of half that
# Any port, so that a forwarded one works. Any other name could be made to point here by its owner.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval' blob: data:; "
    "style-src 'unsafe-inline'; img-src data: blob:; font-src data:; "
    "connect-src ws://{host} data: blob:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)


def start(port: int | None) -> viser.ViserServer:
    listener, usual_serve, guarded = _listen(port), websocket_server.serve, []

    def serve(handler: Any, *_address: object, **options: Any) -> Any:
        guarded.append(True)
        options |= {"process_request": _answer, "max_size": _LARGEST_MESSAGE, "sock": listener}
        return usual_serve(handler, **options)

    setattr(websocket_server, "serve", serve)  # noqa: B010
    try:
        with redirect_stdout(io.StringIO()):  # viser prints a banner
            server = viser.ViserServer(LOOPBACK, 0, verbose=False)
    finally:
        setattr(websocket_server, "serve", usual_serve)  # noqa: B010
    if not guarded:
        stop(server)
        listener.close()
        raise ModiffaeError(f"the studio cannot keep other sites out of viser {viser.__version__}")
    # Hiding the share button would leave its tunnel to the internet one message away.
    server._websock_server.unregister_handler(_messages.ShareUrlRequest)
    return server


def stop(server: viser.ViserServer) -> None:
    with redirect_stdout(io.StringIO()):
        server.stop()


def _listen(port: int | None) -> socket.socket:
    if port is None:
        with suppress(OSError):
            return socket.create_server((LOOPBACK, USUAL_PORT))
    try:
        return socket.create_server((LOOPBACK, port or 0))
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise ModiffaeError(f"port {port}: {cause}; choose another with --port") from None


def _answer(connection: websocket_server.ServerConnection, request: Request) -> Response | None:
    """None lets a websocket through."""
    host = ",".join(request.headers.get_all("Host"))
    if not _OWN_HOST.fullmatch(host):
        return connection.respond(HTTPStatus.FORBIDDEN, f"Open the studio at {LOOPBACK}.\n")
    if "Upgrade" in request.headers:
        if request.headers.get_all("Origin") == [f"http://{host}"]:
            return None
        return connection.respond(HTTPStatus.FORBIDDEN, "Only the studio's page may connect.\n")
    if request.path != "/":  # a query could point viser's page at another server
        return connection.respond(HTTPStatus.NOT_FOUND, f"The studio is at http://{host}/\n")
    headers = {
        "Content-Type": "text/html; charset=utf-8",
        "Content-Length": str(len(_page())),
        "Content-Security-Policy": _POLICY.format(host=host),
        "Cache-Control": "no-store",
        "Connection": "close",
    }
    return Response(HTTPStatus.OK, "OK", Headers(headers), _page())


@cache
def _page() -> bytes:
    """viser's page, with the player added."""
    page = files("viser").joinpath("client/build/index.html").read_text("utf-8")
    style = asset("player/player.css") + asset("studio/studio.css")
    script = player_script() + asset("studio/studio.js")
    body, _, end = page.replace("<title>Viser<", "<title>modiffae studio<", 1).rpartition("</body>")
    return f"{body}<style>{style}</style><script>{{{script}}}</script></body>{end}".encode()
