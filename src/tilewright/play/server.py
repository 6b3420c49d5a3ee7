"""The local server: who may talk to it, and starting it."""

import mimetypes
import socket
from collections.abc import Callable
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from tilewright.errors import InputError, about, hearing_warnings, warn
from tilewright.limits import limit
from tilewright.play.routes import routes
from tilewright.play.shelf import Shelf, game_of
from tilewright.tasks.catalogue.sources import Source, resolve, title

ADDRESS = "127.0.0.1"
USUAL_PORT = 28453
HEADERS = [
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    ("X-Content-Type-Options", "nosniff"),
    ("Cache-Control", "no-cache"),
]


class OwnPageOnly:
    """Refuses other sites' pages, and names that merely resolve to this machine."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in (ADDRESS, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope)
        host = headers.get("host")
        own = host in self._hosts and headers.get("origin") in (None, f"http://{host}")
        app = self._app if own else PlainTextResponse("Only tilewright's own page is served.", 403)
        await app(scope, receive, send)


def serve(source: Source | None, port: int | None, ready: Callable[[str], object]) -> None:
    """Serve until Ctrl-C. `ready` hears the page's address; port 0 takes any that is free.

    A browser keeps work by address, so without a port it is the usual one whenever that is free.
    """
    first, doubts = None, list[str]()
    if source is not None:
        with hearing_warnings(doubts.append):
            found = resolve(source)
        with about(title(source)):
            first = game_of(found)
    with _listening(port) as listener:
        port = listener.getsockname()[1]
        mimetypes.add_type("text/javascript", ".js")  # Windows may be set to say otherwise
        assets = StaticFiles(directory=Path(__file__).with_name("assets"), html=True)
        app = Starlette(
            routes=[
                *routes(Shelf(first, source if isinstance(source, str) else "", doubts)),
                Mount("/", assets),
            ],
            middleware=[Middleware(OwnPageOnly, port)],
            max_body_size=limit("max_file_bytes"),
        )
        config = uvicorn.Config(
            app,
            log_level="warning",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            headers=HEADERS,
        )
        app.state.server = uvicorn.Server(config)
        ready(f"http://{ADDRESS}:{port}/")
        app.state.server.run([listener])


def _listening(port: int | None) -> socket.socket:
    try:
        return socket.create_server((ADDRESS, USUAL_PORT if port is None else port))
    except OSError as error:
        if port is None:
            warn(f"port {USUAL_PORT} is taken, and work kept under it will not show on another")
            return _listening(0)
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise InputError(f"port {port} cannot be used: {cause}; give another with --port") from None
