"""How well the camera is aimed, for the set-up screen and the phone's page."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from companion.core.cards import SeatCard
from companion.core.prompts import LaySeat
from companion.session.pipeline import Observation
from companion.sightings import Sighting

SNAP_ADVICE = "There is nothing to aim. Lay each seat card at its place, and get them all into every photo."
_SEAT_SECONDS = 2.0
"""For how long a seat keeps its tick once its card cannot be read: longer than an arm takes to pass over it."""


@dataclass(frozen=True)
class SeatTick:
    seat: int
    player: str
    seen: bool


@dataclass(frozen=True)
class Aim:
    size: tuple[int, int] = (0, 0)
    """The picture's width and height; zero while there is none."""
    sightings: tuple[Sighting, ...] = ()
    """These include cards in hands, so they may be outlined but never named."""
    seats: tuple[SeatTick, ...] = ()
    advice: tuple[str, ...] = ()
    good: bool = False


class Aimer:
    """Judges only by the last moments, so that a camera which is moved gets new advice."""

    def __init__(self) -> None:
        self._seat_seen_at: dict[int, float] = {}

    def aim(self, observation: Observation, players: Sequence[str], claimed: Collection[int]) -> Aim:
        from companion.vision.aiming import check_aim  # OpenCV is slow to import.

        frame, sightings = observation.frame, observation.view.sightings if observation.view else ()
        self._seat_seen_at |= {s.card.seat: observation.time for s in sightings if isinstance(s.card, SeatCard)}
        seen = {seat for seat, at in self._seat_seen_at.items() if observation.time - at < _SEAT_SECONDS}
        seated = players if len(players) > 1 else ()
        seats = tuple(SeatTick(seat, name, seat in seen or seat in claimed) for seat, name in enumerate(seated))
        if frame is None:
            return Aim(seats=seats)
        seat_cards = len(seated) if observation.view and not claimed else 0
        advice = list(check_aim(frame, sightings, seat_cards))
        if observation.view and not (advice or sightings):
            advice.append("No card is in view yet.")
        if missing := next((tick for tick in seats if not tick.seen), None):
            advice.append(LaySeat(missing.seat, missing.player, bool(self._seat_seen_at)).text())
        return Aim((frame.shape[1], frame.shape[0]), sightings, seats, tuple(advice), not advice)
