"""The routes behind the QR code: the camera's page and uploads, and the remote control."""

import asyncio
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Literal

import msgspec
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from companion.core.cards import SeatCard
from companion.core.fields import Json
from companion.errors import CompanionError
from companion.frames import Frame
from companion.session.aim import Aim
from companion.session.commands import Answer, GiveRibbon, NextPile, NoCard, OfferCards, Reveal, SaveCount, Undo
from companion.session.count_session import CountSession
from companion.sources.photos import READ_AT, photo_from_bytes
from companion.web import diagnosis, limits, pictures
from companion.web.access import UploadReader
from companion.web.orientation import OrientationKeeper
from companion.web.phone_camera import TAKEN_OVER, PhoneCamera
from companion.web.scoreboard_routes import app_of, asset_routes, page_route, watching_routes
from companion.web.session_link import RemoteCommand, SessionLink

_COMMANDS: dict[str, type[RemoteCommand]] = {
    "answer": Answer,
    "ribbon": GiveRibbon,
    "reveal": Reveal,
    "undo": Undo,
    "cards": OfferCards,
    "no-card": NoCard,
    "next": NextPile,
    "save": SaveCount,
}
_REMOTE_HEAD = '<link rel="stylesheet" href="phone/remote.css"><script defer src="phone/remote.js"></script>'
_SMALLEST_FRAME_SIDE = 120
"""Pixels. No camera gives less, and the readers expect a real picture."""
_ANOTHER_PHONE = "Another phone is the camera."
_NOT_IN_USE = "The laptop is not using this picture now. Choose “My phone” there when you set up a game."


class _Press(msgspec.Struct):
    """A button of the remote control. The command's own fields stand beside these: {"do": "ribbon", "seat": 0}."""

    do: Literal["answer", "ribbon", "reveal", "undo", "cards", "no-card", "next", "save"]
    seen: str | None = None
    """The revision that was on show. If the game has moved on since, the answer is 409."""


def phone_app(link: SessionLink, camera: PhoneCamera, secret: str) -> Starlette:
    uploads = _Uploads(link, camera)
    return app_of(
        [
            page_route("/", "phone/camera.html", secret),
            page_route("/remote", "scoreboard/scoreboard.html", secret, _REMOTE_HEAD),
            Route("/camera", uploads.greet),
            Route("/frame", uploads.frame, methods=["POST"]),
            Route("/photo", uploads.photo, methods=["POST"]),
            Route("/pile.jpg", partial(_close_up, link, lambda count: count.close_ups.photo)),
            Route("/unread.jpg", partial(_close_up, link, lambda count: count.unread_picture)),
            Route("/fault", uploads.fault, methods=["POST"]),
            Route("/command", uploads.command, methods=["POST"]),
            *asset_routes("phone"),
            *watching_routes(link),
        ]
    )


class _Uploads:
    """The handlers for all that a phone sends. Nothing that they receive is written to disk."""

    def __init__(self, link: SessionLink, camera: PhoneCamera) -> None:
        self._link, self._camera = link, camera
        self._frames = UploadReader("frame", "image/jpeg", limits.FRAME)
        self._photos = UploadReader("photo", "", limits.PHOTO)  # Android gives some photos no type.
        self._messages = UploadReader("command", "application/json", limits.COMMAND)

    async def greet(self, _: Request) -> Response:
        self._camera.note_page_opened()
        return JSONResponse({"faults": diagnosis.CAMERA_FAULTS, "photos": bool(self._camera.on_photo)})

    async def frame(self, request: Request) -> Response:
        """The answer says how often to send, and what to draw over the phone's own picture."""
        device, taking_over = _device(request), "take_over" in request.query_params
        self._frames.check_headers(request)
        if not (taking_over or self._camera.is_free_for(device)):
            raise HTTPException(409, _ANOTHER_PHONE)
        jpeg = await self._frames.read(request)
        if not await asyncio.to_thread(lambda: self._camera.receive(device, _decoded(jpeg), taking_over=taking_over)):
            raise HTTPException(409, _ANOTHER_PHONE)
        aim, trouble = None, _NOT_IN_USE
        if self._camera.in_use:
            aim, trouble = None if self._camera.newest is None else self._link.aim(), self._camera.trouble
        return JSONResponse(
            {
                "per_second": self._camera.frames_wanted,
                "photos": bool(self._camera.on_photo),
                "trouble": "" if trouble == TAKEN_OVER else trouble,
                "picture_fault": self._camera.picture_fault,
                "aim": aim and _aim_json(aim, self._camera.orientation),
            }
        )

    async def photo(self, request: Request) -> Response:
        self._photos.check_headers(request)
        take = self._camera.on_photo
        if take is None and (count := self._link.count):
            take = partial(count.take_photo, again="again" in request.query_params)
        if take is None:
            raise CompanionError(
                "No photo is wanted now.", "Choose to count a pile or to teach cards on the laptop first."
            )
        data = await self._photos.read(request)
        await asyncio.to_thread(lambda: take(photo_from_bytes(data, "The photo", READ_AT)))
        self._camera.note_photo()
        return Response(status_code=204)

    async def fault(self, request: Request) -> Response:
        with _refusing_malformed():
            fault = msgspec.json.decode(await self._messages.read(request), type=dict[str, str]).get("fault", "")
        if fault not in diagnosis.CAMERA_FAULTS:
            raise HTTPException(400, f"The fault must be one of {', '.join(diagnosis.CAMERA_FAULTS)}.")
        self._camera.report_fault(_device(request), fault)
        return Response(status_code=204)

    async def command(self, request: Request) -> Response:
        with _refusing_malformed():
            message = msgspec.json.decode(await self._messages.read(request), type=Json)
            press = msgspec.convert(message, _Press)
            kind = _COMMANDS[press.do]
            command = msgspec.convert({name: message.get(name) for name in kind.__struct_fields__}, kind)
        seen = self._link.seen_with(command) if press.seen is None else press.seen
        await asyncio.to_thread(self._link.send, command, seen)
        return Response(status_code=204)


async def _close_up(link: SessionLink, picture_of: Callable[[CountSession], Frame | None], _: Request) -> Response:
    """Only the phone's address has these, since the scoreboard's shows nothing that a camera has seen."""
    picture = await asyncio.to_thread(picture_of, count) if (count := link.count) else None
    if picture is None:
        raise HTTPException(404)
    return Response(await asyncio.to_thread(pictures.jpeg_of, picture), media_type="image/jpeg")


def _device(request: Request) -> str:
    """The random name that a camera page gives itself."""
    return request.query_params.get("device", "")[:40] or "unnamed"


@contextmanager
def _refusing_malformed() -> Iterator[None]:
    try:
        yield
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"The message is not the JSON object that is wanted here. {error}.") from None


def _decoded(jpeg: bytes) -> Frame:
    try:
        # Only the header is read at first, so a huge picture in a small file costs nothing.
        with JpegImageFile(io.BytesIO(jpeg)) as image:
            if image.width * image.height > limits.FRAME_PIXELS:
                raise HTTPException(413, f"The frame is over the limit of {limits.FRAME_PIXELS:,} pixels.")
            if min(image.size) < _SMALLEST_FRAME_SIDE:
                raise HTTPException(400, f"The frame is under {_SMALLEST_FRAME_SIDE} pixels a side.")
            coloured = image if image.mode == "RGB" else image.convert("RGB")
            return np.frombuffer(coloured.tobytes("raw", "BGR"), np.uint8).reshape(image.height, image.width, 3)
    except (OSError, SyntaxError, ValueError):
        raise HTTPException(400, "The frame is not a whole JPEG picture.") from None


def _aim_json(aim: Aim, orientation: OrientationKeeper) -> Json:
    """Corners are shares of the phone's picture. No card is named, since some may be in a hand."""
    width, height = aim.size
    players = {tick.seat: tick.player for tick in aim.seats}
    return {
        "good": aim.good,
        "advice": aim.advice,
        "seats": [{"player": tick.player, "seen": tick.seen} for tick in aim.seats],
        "outlines": [
            {
                "corners": [orientation.on_phone((float(x) / width, float(y) / height)) for x, y in sighting.corners],
                "read": sighting.card is not None,
                "player": players.get(sighting.card.seat, "") if isinstance(sighting.card, SeatCard) else "",
            }
            for sighting in aim.sightings
        ],
    }
