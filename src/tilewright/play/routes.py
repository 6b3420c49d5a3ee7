"""The page's questions, by address. Each is a POST of JSON, or of a file's bytes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, TypeVar

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from tilewright.errors import InputError, TilewrightError, about, printable
from tilewright.files import reading
from tilewright.play.game import Game, Json
from tilewright.play.shelf import Shelf
from tilewright.play.streaming import Work, lines
from tilewright.tasks.hints.shapes import Hear

T = TypeVar("T")
Rows = list[tuple[int, int, int, int]]
Answer = Callable[[Shelf, Request, bytes], Json | Work]


class _Entry(msgspec.Struct):
    name: str
    parameters: dict[str, str] = {}


class _Start(msgspec.Struct):
    how: Literal["given", "shuffled", "nearly", "solved"]


class _Position(msgspec.Struct):
    position: Rows
    target: Rows | None = None


def _contents(shelf: Shelf, request: Request, body: bytes) -> Json:
    return shelf.contents()


def _entry(shelf: Shelf, request: Request, body: bytes) -> Json:
    entry = _decoded(body, _Entry)
    return shelf.open_entry(entry.name, entry.parameters)


def _file(shelf: Shelf, request: Request, body: bytes) -> Json:
    return shelf.open_file(*_upload(request, body))


def _start(shelf: Shelf, request: Request, body: bytes) -> Work:
    game, how = _game(shelf, request), _decoded(body, _Start).how
    return lambda hear: [game.start(how, hear)]


def _judge(shelf: Shelf, request: Request, body: bytes) -> Json:
    game = _game(shelf, request)
    return game.judge(game.position(_decoded(body, _Position).position))


def _steps(shelf: Shelf, request: Request, body: bytes) -> Work:
    game, asked = _game(shelf, request), _decoded(body, _Position)
    table = game.position(asked.position)
    target = None if asked.target is None else game.position(asked.target)
    if target is not None and (fault := game.fault(target)):
        raise InputError(f"the target is no solution: {fault}")

    def work(hear: Hear) -> Iterator[Json]:
        yield {"steps": game.steps(table, target, hear)}

    return work


def _solutions(shelf: Shelf, request: Request, body: bytes) -> Work:
    return _game(shelf, request).solutions


def _save(shelf: Shelf, request: Request, body: bytes) -> Json:
    game = _game(shelf, request)
    return game.saved(game.position(_decoded(body, _Position).position))


def _load(shelf: Shelf, request: Request, body: bytes) -> Json:
    game, (name, text) = _game(shelf, request), _upload(request, body)
    with about(name):
        return {"position": game.position(game.loaded(text).tolist()).tolist()}


_ANSWERS: dict[str, Answer] = {
    "contents": _contents,
    "entry": _entry,
    "file": _file,
    "{game}/start": _start,
    "{game}/judge": _judge,
    "{game}/steps": _steps,
    "{game}/solutions": _solutions,
    "{game}/save": _save,
    "{game}/load": _load,
}


def routes(shelf: Shelf) -> list[Route]:
    return [
        Route(f"/api/{path}", partial(_respond, shelf, answer), methods=["POST"])
        for path, answer in _ANSWERS.items()
    ]


async def _respond(shelf: Shelf, answer: Answer, request: Request) -> Response:
    try:
        given = await run_in_threadpool(answer, shelf, request, await request.body())
    except TilewrightError as error:
        return JSONResponse({"error": printable(str(error))}, 400)
    if callable(given):
        stream = lines(given, lambda: request.app.state.server.should_exit)
        return StreamingResponse(stream, media_type="application/x-ndjson")
    return JSONResponse(given)


def _game(shelf: Shelf, request: Request) -> Game:
    return shelf.game(request.path_params["game"])


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"the request cannot be read: {error}") from None


def _upload(request: Request, body: bytes) -> tuple[str, str]:
    name = request.query_params.get("name", "the file")
    with reading(name):
        return name, body.decode("utf-8-sig")
