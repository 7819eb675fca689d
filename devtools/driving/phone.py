"""A parent with a phone, who photographs the table and fills in the page's forms."""

import math
import re

from companion.core.cards import SEAT_CARDS
from companion.simulation.faces import printed
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid

_SEAT_MM, _ENTRY_MM, _TABLE_MM = 270, 150, 1000


def event_photo(event, entries, size=(1600, 1200), turn=0, tilt=15, seed=0):
    """`entries` has each seat's cards, which lie side by side between its seat card and the event card."""
    laid = [Laid(printed(event), 0, 0)]
    for seat, cards in enumerate(entries):
        angle = 2 * math.pi * seat / len(entries)
        out, along = complex(-math.sin(angle), math.cos(angle)), complex(math.cos(angle), math.sin(angle))
        places = [out * _SEAT_MM, *(out * _ENTRY_MM + along * (70 * place - 30) for place in range(len(cards)))]
        for card, place in zip([SEAT_CARDS[seat], *cards], places, strict=True):
            laid.append(Laid(printed(card), place.real, place.imag, math.degrees(angle)))
    return Camera(size, _TABLE_MM, tilt=tilt, turn=turn).photograph(laid, seed)


def press(page, *labels):
    """Each label is how a button's own begins."""
    for label in labels:
        page.get_by_role("button", name=re.compile(f"^{re.escape(label)}")).first.click()


def pick(page, field, option):
    page.get_by_label(field, exact=True).select_option(option)


def type_names(page, *names):
    for name in names:
        page.get_by_label("Players").fill(name)
        page.get_by_label("Players").press("Enter")
