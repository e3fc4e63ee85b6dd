"""The studio's addresses, and the guard that lets only its own page use them."""

import json
import mimetypes
import re
import secrets
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.base import BaseHTTPMiddleware, RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from modiffae.errors import ModiffaeError
from modiffae.viewer.studio import screen
from modiffae.viewer.studio.choices import Choices
from modiffae.viewer.studio.download import character, download
from modiffae.viewer.studio.tab import Given, Result, Tab
from modiffae.viewer.studio.wording import sentence

STATIC = Path(__file__).with_name("static")
LOOPBACK, _MOST_TABS, _MOST_CHOICE_BYTES = "127.0.0.1", 16, 10**6
# Any port, so that a forwarded one works. Any other name could be made to point here by its owner.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_POLICY = (
    "default-src 'self' blob: data:; script-src 'self' 'wasm-unsafe-eval' 'nonce-{}'; "
    "worker-src blob:; style-src 'self' 'unsafe-inline'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'"
)
mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text


def application(given: Given, upload_limit: int) -> Starlette:
    tabs: dict[str, Tab] = {}  # the latest one used comes last

    def tab_of(request: Request) -> Tab:
        name = request.path_params["tab"]
        tabs[name] = tabs.pop(name) if name in tabs else Tab(given)
        if len(tabs) > _MOST_TABS:
            del tabs[next(iter(tabs))]
        return tabs[name]

    async def page(request: Request) -> Response:
        nonce = secrets.token_urlsafe()
        policy = {"Content-Security-Policy": _POLICY.format(nonce)}
        return HTMLResponse(screen.page(given, upload_limit, nonce), headers=policy)

    async def receive(request: Request) -> Response:
        tab_of(request).contents[request.path_params["file"]] = await request.body()
        return Response()

    async def forget(request: Request) -> Response:
        tabs.pop(request.path_params["tab"], None)
        return Response()

    def answering(name: str, answer: Callable[[Result], tuple[bytes, dict[str, Any]]]) -> Route:
        async def endpoint(request: Request) -> Response:
            tab, body = tab_of(request), await request.body()
            try:
                choices = msgspec.json.decode(body, type=Choices, strict=False)
                if absent := tab.absent(choices):
                    return Response(msgspec.json.encode(absent), 409)
                content, facts = await run_in_threadpool(lambda: answer(tab.follow(choices)))
            except (msgspec.DecodeError, ModiffaeError) as error:
                return PlainTextResponse(sentence(str(error)), 400)
            return Response(content, headers={"Facts": json.dumps(facts)})

        return Route(f"/{name}", endpoint, methods=["POST"], max_body_size=_MOST_CHOICE_BYTES)

    of_a_tab = [
        Route("/files/{file}", receive, methods=["POST"], max_body_size=upload_limit),
        Route("/forget", forget, methods=["POST"]),
        answering("show", lambda result: (msgspec.json.encode(screen.show(result)), {})),
        answering("download", download),
        answering("character", character),
    ]
    static = StaticFiles(directory=STATIC)
    routes = [Route("/", page), Mount("/static", static), Mount("/tabs/{tab}", routes=of_a_tab)]
    return Starlette(routes=routes, middleware=[Middleware(BaseHTTPMiddleware, dispatch=_guard)])


async def _guard(request: Request, call_next: RequestResponseEndpoint) -> Response:
    host = ",".join(request.headers.getlist("Host"))
    is_own = request.method in ("GET", "HEAD") or request.headers.get("Origin") == f"http://{host}"
    if not (_OWN_HOST.fullmatch(host) and is_own):
        return Response(f"Only the studio's own page, at {LOOPBACK}, may use it.\n", 403)
    response = await call_next(request)
    response.headers.update({"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"})
    return response
