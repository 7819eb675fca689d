"""The routes behind the QR code: the phone's page, its pictures and its presses."""

import asyncio
import io
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
import numpy as np
from PIL.JpegImagePlugin import JpegImageFile
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from companion.core.cards import SeatCard
from companion.core.fields import Json
from companion.frames import Frame
from companion.session.aim import Aim
from companion.sources.photos import READ_AT, photo_from_bytes
from companion.vision.pictures import scaled
from companion.web import diagnosis, limits, pictures
from companion.web.access import UploadReader
from companion.web.orientation import OrientationKeeper
from companion.web.phone_camera import TAKEN_OVER
from companion.web.phone_link import PhoneLink
from companion.web.scoreboard_routes import app_of, asset_routes, page_route, watching_routes

_REMOTE_HEAD = '<link rel="stylesheet" href="phone/remote.css">' + "".join(
    f'<script defer src="phone/{script}.js"></script>' for script in ("fields", "dialogs", "remote")
)
_SMALLEST_FRAME_SIDE = 120
"""Pixels. No camera gives less, and the readers expect a real picture."""
_SHOWN_PIXELS = 1400
"""Along a photo that is sent back, which is enough for a phone's screen."""
_ANOTHER_PHONE = "Another phone is the camera."
_NOT_IN_USE = "The laptop is not using this picture now. Choose “My phone” when you set up a game."


class _Command(msgspec.Struct, forbid_unknown_fields=True):
    """A choice by its place, counted from 0, or a new value for a form's field."""

    seen: str
    """The revision of the dialog that was on show. If that has been retired since, the answer is 409."""
    choice: int = 0
    field: str | None = None
    value: str | int | bool = ""


def phone_app(link: PhoneLink, secret: str) -> Starlette:
    async def events(_: Request) -> Response:
        return StreamingResponse(link.events(), media_type="text/event-stream")

    async def photo(request: Request) -> Response:
        """Only the phone's address has these, since the scoreboard's shows nothing that a camera has seen."""
        if (frame := link.remote.picture(request.path_params["name"])) is None:
            raise HTTPException(404)
        jpeg = await asyncio.to_thread(
            lambda: pictures.jpeg_of(scaled(frame, min(1, _SHOWN_PIXELS / max(frame.shape))))
        )
        return Response(jpeg, media_type="image/jpeg")

    uploads = _Uploads(link)
    return app_of(
        [
            page_route("/", "phone/phone.html", secret),
            page_route("/remote", "scoreboard/scoreboard.html", secret, _REMOTE_HEAD),
            Route("/events", events),
            Route("/photos/{name}.jpg", photo),
            Route("/camera", uploads.greet),
            Route("/frame", uploads.frame, methods=["POST"]),
            Route("/photo", uploads.photo, methods=["POST"]),
            Route("/fault", uploads.fault, methods=["POST"]),
            Route("/command", uploads.command, methods=["POST"]),
            *asset_routes("phone"),
            *watching_routes(link.game),
        ]
    )


class _Uploads:
    """The handlers for all that a phone sends. Nothing that they receive is written to disk."""

    def __init__(self, link: PhoneLink) -> None:
        self._link, self._camera, self._remote = link.game, link.camera, link.remote
        self._frames = UploadReader("frame", "image/jpeg", limits.FRAME)
        self._photos = UploadReader("photo", "", limits.PHOTO)  # Android gives some photos no type.
        self._messages = UploadReader("command", "application/json", limits.COMMAND)

    async def greet(self, _: Request) -> Response:
        self._camera.note_page_opened()
        return JSONResponse({"faults": diagnosis.CAMERA_FAULTS})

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
                "trouble": "" if trouble == TAKEN_OVER else trouble,
                "picture_fault": self._camera.picture_fault,
                "aim": aim and _aim_json(aim, self._camera.orientation),
            }
        )

    async def photo(self, request: Request) -> Response:
        self._photos.check_headers(request)
        take = self._remote.photo_taker(request.query_params.get("seen", ""), request.query_params.get("for", ""))
        data = await self._photos.read(request)
        self._camera.note_photo()
        opened = await asyncio.to_thread(lambda: take(photo_from_bytes(data, "The photo", READ_AT)))
        return JSONResponse({"dialog": opened})

    async def fault(self, request: Request) -> Response:
        with _refusing_malformed():
            fault = msgspec.json.decode(await self._messages.read(request), type=dict[str, str]).get("fault", "")
        if fault not in diagnosis.CAMERA_FAULTS:
            raise HTTPException(400, f"The fault must be one of {', '.join(diagnosis.CAMERA_FAULTS)}.")
        self._camera.report_fault(_device(request), fault)
        return Response(status_code=204)

    async def command(self, request: Request) -> Response:
        with _refusing_malformed():
            command = msgspec.json.decode(await self._messages.read(request), type=_Command)
        if command.field is None:
            dialog = await asyncio.to_thread(self._remote.press, command.seen, command.choice)
        else:
            dialog = await asyncio.to_thread(self._remote.enter, command.seen, command.field, command.value)
        return JSONResponse({"dialog": dialog})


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
