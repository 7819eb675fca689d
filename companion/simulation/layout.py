"""Where simulated players put things, on a table at least 80 by 45 cm."""

from companion.rules.cards import SEAT_CARDS
from companion.simulation.film import Film, Place, printed

CENTRE = Place(0, 0)
BESIDE_CENTRE = Place(78, 0)
_CORNERS = ((-1, 1), (-1, -1), (1, -1), (1, 1))
_SPOTS = {"seat": (325, 160), "pile": (243, 125), "assist": (168, 140), "second assist": (96, 155), "won": (318, 58)}
_MIDDLE_SPOTS = {"seat": (0, 165), "pile": (0, 68), "assist": (75, 160)}


def spot(seat: int, what: str) -> Place:
    """The first four sit at the corners, and a fifth and sixth between them."""
    if seat >= len(_CORNERS):
        (x, y), down = _MIDDLE_SPOTS[what], (1, -1)[seat % 2]
        return Place(x, y * down, 0 if down > 0 else 180)
    (x, y), (across, down) = _SPOTS[what], _CORNERS[seat]
    return Place(x * across, y * down, 0 if down > 0 else 180)


def lay_seats(film: Film, count: int) -> None:
    for seat in range(count):
        film.put(printed(SEAT_CARDS[seat]), film.about(spot(seat, "seat"), 2))
    film.wait(1)
