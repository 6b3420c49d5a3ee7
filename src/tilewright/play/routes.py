"""The page's questions, by address. Each is a POST of JSON, or of a file's bytes."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from typing import Literal, TypeVar
from urllib.parse import quote

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from tilewright.errors import InputError, TilewrightError, about, hearing_warnings, printable
from tilewright.play import drafting
from tilewright.play.answer import answers
from tilewright.play.downloads import Wanted, download
from tilewright.play.draft import Draft, puzzle_from
from tilewright.play.flat_game import FlatGame
from tilewright.play.game import Game, Json, Rows
from tilewright.play.shelf import Closed, Shelf, game_of
from tilewright.play.streaming import Cancelled, StreamedWork, Work, lines, unless_left
from tilewright.play.uploads import uploaded_puzzle, uploaded_text
from tilewright.solvers.contract import Event, Partial
from tilewright.tasks.catalogue.sources import puzzle_of
from tilewright.tasks.hints.shapes import Hear

MOST_WARNINGS, LONGEST_WARNING = 8, 400
T = TypeVar("T")
Answer = Callable[[Shelf, Request, bytes], Json | Work | Response]


class _Entry(msgspec.Struct):
    name: str
    parameters: dict[str, str] = {}
    fresh: bool = False
    """Whether it is newly chosen, and not a game that the browser has kept."""


class _Pieces(msgspec.Struct):
    name: str
    lattice: str
    of: Literal["set", "entry"]


class _Start(msgspec.Struct):
    how: Literal["given", "shuffled", "nearly", "solved"]
    partial: bool = False


class _Position(msgspec.Struct):
    position: Rows
    target: Rows | None = None
    partial: bool = False


def _contents(shelf: Shelf, request: Request, body: bytes) -> Json:
    return shelf.contents()


def _entry(shelf: Shelf, request: Request, body: bytes) -> Json:
    entry = _decoded(body, _Entry)
    name = shelf.entries.known(entry.name)
    opening = shelf.entries.open(name, entry.parameters, fresh=entry.fresh)
    with about(name):
        described = shelf.shelved(game_of(opening.puzzle))
    origin = {"entry": name, "parameters": opening.parameters, "drawn": opening.drawn}
    return described | {"origin": origin, "choices": opening.choices}


def _file(shelf: Shelf, request: Request, body: bytes) -> Json:
    puzzle = uploaded_puzzle(_file_name(request), body)
    with about(_file_name(request)):
        return shelf.shelved(game_of(puzzle))


def _kit(shelf: Shelf, request: Request, body: bytes) -> Json:
    return drafting.kit() | {"catalogue": list(shelf.entries.menu)}


def _pieces(shelf: Shelf, request: Request, body: bytes) -> Json:
    asked = _decoded(body, _Pieces)
    if asked.of == "set":
        return drafting.of_set(asked.name, asked.lattice)
    return drafting.of_pieces(puzzle_of(shelf.entries.open(asked.name, {}).puzzle), asked.lattice)


def _answer(shelf: Shelf, request: Request, body: bytes) -> Work:
    draft = _decoded(body, Draft)
    return lambda job: answers(draft, job.hear)


def _drawn(shelf: Shelf, request: Request, body: bytes) -> Json:
    return shelf.shelved(game_of(puzzle_from(_decoded(body, Draft))))


def _draft(shelf: Shelf, request: Request, body: bytes) -> Json:
    return drafting.of_puzzle(_game(shelf, request).stated)


def _download(shelf: Shelf, request: Request, body: bytes) -> Response:
    name, data = download(_game(shelf, request), _decoded(body, Wanted))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}"}
    return Response(data, headers=headers, media_type="application/octet-stream")


def _offering(game: Game, job: StreamedWork, asked: bool) -> Hear:
    """Also tells the page of the best partial tiling so far, verified, if it asked for that."""

    def hear(event: Event) -> None:
        job.hear(event)
        if asked and isinstance(event, Partial) and isinstance(game, FlatGame):
            table = game.puzzle.tiling(game.model.table[event.columns], partial=True).table
            job.tell({"partial": game.checked(table).tolist()})

    return hear


def _start(shelf: Shelf, request: Request, body: bytes) -> Work:
    game, asked = _game(shelf, request), _decoded(body, _Start)
    return lambda job: [game.start(asked.how, _offering(game, job, asked.partial))]


def _judge(shelf: Shelf, request: Request, body: bytes) -> Json:
    game = _game(shelf, request)
    return game.judge(game.position(_decoded(body, _Position).position))


def _steps(shelf: Shelf, request: Request, body: bytes) -> Work:
    game, asked = _game(shelf, request), _decoded(body, _Position)
    table = game.position(asked.position)
    target = None if asked.target is None else game.position(asked.target)
    if target is not None and (fault := game.fault(target)):
        raise InputError(f"the target is no solution: {fault}")

    def work(job: StreamedWork) -> Iterator[Json]:
        yield {"steps": game.steps(table, target, _offering(game, job, asked.partial))}

    return work


def _solutions(shelf: Shelf, request: Request, body: bytes) -> Work:
    game = _game(shelf, request)
    return lambda job: game.solutions(job.hear)


def _save(shelf: Shelf, request: Request, body: bytes) -> Json:
    game = _game(shelf, request)
    return game.saved(game.position(_decoded(body, _Position).position))


def _load(shelf: Shelf, request: Request, body: bytes) -> Json:
    game, name = _game(shelf, request), _file_name(request)
    text = uploaded_text(name, body)
    with about(name):
        return {"position": game.load(text).tolist()}


_ANSWERS: dict[str, Answer] = {
    "contents": _contents,
    "entry": _entry,
    "file": _file,
    "kit": _kit,
    "pieces": _pieces,
    "answer": _answer,
    "drawn": _drawn,
    "{game}/draft": _draft,
    "{game}/download": _download,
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
    server = request.app.state.server

    async def left() -> bool:
        return server.should_exit or await request.is_disconnected()

    warnings: list[str] = []
    try:
        with hearing_warnings(warnings.append):
            given = await unless_left(partial(answer, shelf, request, await request.body()), left)
    except (Cancelled, ClientDisconnect):
        return Response(status_code=503)
    except TilewrightError as error:
        closed = {"closed": True} if isinstance(error, Closed) else {}
        return JSONResponse({"error": printable(str(error))} | closed, 400)
    if not isinstance(given, dict | Response):
        stream = lines(given, lambda: server.should_exit)
        return StreamingResponse(stream, media_type="application/x-ndjson")
    if not isinstance(given, Response):
        text = json.dumps(given, default=msgspec.to_builtins)
        given = Response(text, media_type="application/json")
    # In a header, since the body may be a file to download.
    shown = [text[:LONGEST_WARNING] for text in dict.fromkeys(warnings)][:MOST_WARNINGS]
    given.headers["Tilewright-Warnings"] = json.dumps(shown)
    return given


def _game(shelf: Shelf, request: Request) -> Game:
    return shelf.game(request.path_params["game"])


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"the request cannot be read: {error}") from None


def _file_name(request: Request) -> str:
    return request.query_params.get("name", "the file")
