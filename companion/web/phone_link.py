"""All that a phone's page is told: the game, the choices that it has, and whether it is the camera."""

import threading
from collections.abc import AsyncIterator, Hashable

from companion.session.base import Session
from companion.session.count_menu import count_menu
from companion.session.count_session import CountSession
from companion.session.dialogs import Dialog, Menu
from companion.session.game_menu import game_menu
from companion.session.game_session import GameSession
from companion.web.broadcast import Broadcast
from companion.web.phone_camera import PhoneCamera
from companion.web.remote import Host, Remote
from companion.web.session_link import SessionLink


class PhoneLink:
    """Until it is offered other choices, a phone has those of the session that is followed."""

    def __init__(self) -> None:
        self.game = SessionLink(self._hear)
        self.camera = PhoneCamera(on_change=self._publish)
        self.remote = Remote(self._publish)
        self.broadcast = Broadcast({})
        self._is_offered = False
        self._lock = threading.Lock()
        self._hear(None)

    def offer(self, dialog: Dialog, place: Hashable, host: Host) -> None:
        self._is_offered, self.remote.host = True, host
        self.remote.show(dialog, place)

    async def events(self) -> AsyncIterator[str]:
        with self.camera.page_open():
            async for event in self.broadcast.events():
                yield event

    def _hear(self, session: Session | None) -> None:
        if self._is_offered:
            self._publish()
        elif isinstance(session, GameSession):
            self.remote.show(game_menu(session), session)
        elif isinstance(session, CountSession):
            self.remote.show(count_menu(session), session)
        else:
            self.remote.show(Menu("Horse Show", (), "No game is being played."), None)

    def _publish(self) -> None:
        with self._lock:
            self.camera.photos_suffice = self.remote.takes_photos or self.game.state["mode"] == "snap"
            self.broadcast.publish(self.game.state | {"dialog": self.remote.front_json, "filming": self.camera.in_use})
