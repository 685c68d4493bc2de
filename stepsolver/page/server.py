"""Serving the page to this computer alone."""

import asyncio
import json
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from stepsolver import limits
from stepsolver.errors import OptionError
from stepsolver.page.service import call
from stepsolver.page.work import Json

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8765  # a browser keeps her work by the port, so the next run should have the same
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
        "frame-ancestors 'none'; base-uri 'none'; form-action 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def guarded(app: ASGIApp, port: int, secret: str) -> ASGIApp:
    """Any site that the browser has open can reach loopback, and so can other users here."""
    hosts = {f"{LOOPBACK}:{port}", f"localhost:{port}"}

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        headers = Headers(scope=scope)
        own = f"http://{headers.get('host')}"
        is_ours = headers.get("host") in hosts and headers.get("origin", own) == own
        given = scope["path"][1:].partition("/")[0].encode("utf-8", "replace")
        is_let_in = is_ours and secrets.compare_digest(given, secret.encode())
        refusal = PlainTextResponse("Open the address that stepsolver printed.", 403)
        await (app if is_let_in else refusal)(scope, receive, with_headers)

    return guard


async def _called(request: Request) -> Response:
    too_large = PlainTextResponse(f"That is over {limits.REQUEST // 10**6} MB.", 413)
    if int(request.headers.get("content-length", 0)) > limits.REQUEST:
        return too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.REQUEST:
            return too_large
    return StreamingResponse(_lines(bytes(body)), media_type="application/x-ndjson")


async def _lines(request: bytes) -> AsyncIterator[str]:
    """A line for each word on its progress, and then the reply."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    def put(line: str | None) -> None:
        with suppress(RuntimeError):  # the server has stopped
            loop.call_soon_threadsafe(lines.put_nowait, line)

    def answer() -> None:
        try:
            put(call(request, lambda message: put(json.dumps(message))))
        except Exception:
            logging.getLogger(__name__).exception("A request failed.")
        put(None)

    Thread(target=answer, daemon=True).start()
    while (line := await lines.get()) is not None:
        yield line + "\n"


def application(port: int, secret: str, first: list[Json]) -> ASGIApp:
    """`first` has the files that the command named."""
    launch = {"launch": secrets.token_hex(8), "files": first}
    routes = [
        Route(f"/{secret}/call", _called, methods=["POST"]),
        Route(f"/{secret}/launch", lambda request: JSONResponse(launch)),
        Mount(f"/{secret}", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return guarded(Starlette(routes=routes), port, secret)


def _listening(port: int | None) -> socket.socket:
    for each in (USUAL_PORT, 0) if port is None else (port,):
        with suppress(OSError):
            return socket.create_server((LOOPBACK, each))
    raise OptionError(f"Port {port} cannot be used. Choose another.")


def serve(port: int | None, first: list[Json], announce: Callable[[str], None]) -> None:
    with _listening(port) as listener:
        port, secret = listener.getsockname()[1], secrets.token_urlsafe(18)
        config = uvicorn.Config(
            application(port, secret, first),
            log_level="warning",
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=1,
        )
        announce(f"http://{LOOPBACK}:{port}/{secret}/")
        uvicorn.Server(config).run([listener])
