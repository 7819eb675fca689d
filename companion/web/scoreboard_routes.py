"""The routes that only watch: the scoreboard's page, its events, its pictures and the trophy room."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import font_source_sans_pro
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, PlainTextResponse, Response, StreamingResponse
from starlette.routing import Route

from companion.errors import CompanionError
from companion.session.base import StaleCommand
from companion.storage.database import StorageError
from companion.web import pictures
from companion.web.diagnosis import without_streams
from companion.web.session_link import SessionLink
from companion.web.trophy_room import TrophyRoom

PAGES = Path(__file__).parent / "pages"
BLANK_FILM = PAGES / "scoreboard" / "blank.mp4"
# Listed here because Windows' registry, which `mimetypes` reads, often calls a script plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml", ".ttf": "font/ttf"}
_KEEP = {"Cache-Control": "private, max-age=3600"}


def scoreboard_app(link: SessionLink, secret: str) -> Starlette:
    return app_of([page_route("/", "scoreboard/scoreboard.html", secret), *watching_routes(link)])


def app_of(routes: Sequence[Route]) -> Starlette:
    app = Starlette(routes=routes, exception_handlers={CompanionError: _refuse})
    app.router.redirect_slashes = False  # The gate has taken the secret off the path, so a redirect would lose it.
    return app


def _refuse(_: Request, error: Exception) -> Response:
    return PlainTextResponse(without_streams(str(error)), 409 if isinstance(error, StaleCommand) else 400)


def watching_routes(link: SessionLink) -> list[Route]:
    room = TrophyRoom()

    async def trophies(_: Request) -> Response:
        try:
            return JSONResponse(await asyncio.to_thread(room.as_json))
        except (StorageError, OSError):  # Its own words name a folder on this computer.
            raise CompanionError("The history cannot be read.", "The trophy room on the laptop says why.") from None

    async def events(_: Request) -> Response:
        return StreamingResponse(link.broadcast.events(), media_type="text/event-stream")

    async def card(request: Request) -> Response:
        name = request.path_params["name"]
        shown = link.shown_cards.get(name) or room.shown_cards.get(name)
        if shown is None:
            raise HTTPException(404)
        return Response(await asyncio.to_thread(pictures.card_jpeg, shown), media_type="image/jpeg", headers=_KEEP)

    async def pony(request: Request) -> Response:
        seat = request.path_params["seat"]
        if seat not in map(str, range(len(pictures.PONIES))):
            raise HTTPException(404)
        return Response(await asyncio.to_thread(pictures.pony_png, int(seat)), media_type="image/png", headers=_KEEP)

    async def blank_film(_: Request) -> Response:
        """Safari plays only a film that can be fetched in ranges."""
        return FileResponse(BLANK_FILM, media_type="video/mp4", headers=_KEEP)

    fonts = font_source_sans_pro.font_files_ttf
    return [
        Route("/events", events),
        page_route("/trophies", "scoreboard/scoreboard.html"),
        Route("/trophies.json", trophies),
        Route("/cards/{name}.jpg", card),
        Route("/ponies/{seat}.png", pony),
        Route("/blank.mp4", blank_film),
        _file_route("/fonts/plain.ttf", Path(fonts["SourceSansProSemibold"]), _KEEP),
        _file_route("/fonts/heavy.ttf", Path(fonts["SourceSansProBlack"]), _KEEP),
        *asset_routes("scoreboard"),
    ]


def page_route(path: str, file: str, secret: str = "", extra_head: str = "") -> Route:
    """The first page's address ends in the secret and not in a slash, so it is told where its links start from."""
    base = f"/{secret}/" if secret else "./"
    html = _contents(PAGES / file).decode().replace("/{secret}/", base).replace("<!-- extra head -->", extra_head)

    async def page(_: Request) -> Response:
        return HTMLResponse(html)

    return Route(path, page)


def asset_routes(folder: str) -> list[Route]:
    assets = [file for file in (PAGES / folder).iterdir() if file.suffix in _MEDIA_TYPES]
    return [_file_route(f"/{folder}/{file.name}", file) for file in assets]


def _file_route(path: str, file: Path, headers: Mapping[str, str] | None = None) -> Route:
    async def send(_: Request) -> Response:
        return Response(_contents(file), media_type=_MEDIA_TYPES[file.suffix], headers=headers)

    return Route(path, send)


@cache
def _contents(file: Path) -> bytes:
    return file.read_bytes()
