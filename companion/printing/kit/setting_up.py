"""The page that gets a family from a pile of paper to its first move."""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from companion.core.cards import Deck
from companion.core.prompts import Mode
from companion.decks.face import Area
from companion.invocation import command
from companion.printing.art import anatomy
from companion.printing.art.emblems import GOLD, RIBBON_BLUE
from companion.printing.kit import page
from companion.printing.kit.page import WIDTH, Kit, draw_paragraph, draw_token
from companion.printing.kit.phone_stands import NARROWEST_VIEW, STANDS, WIDEST_VIEW
from companion.printing.layouts.table import SEAT_COLOURS
from companion.printing.lettering import Font
from companion.printing.pen import INK, WHITE, Pen, mix
from companion.printing.shapes import box

_NAMES = ("Ann", "Ben", "Cleo", "Dev", "Eve", "Fay")
_ACCENT = "#d9692a"
_TEXT = 3.8
_HOW_TO_PLAY: dict[Mode, tuple[str, str, str]] = {
    "snap": (
        "A phone photographs the cards, and the laptop tells you what to do.",
        "--source phone --mode snap",
        "Scan the code on the screen with the phone. Its browser will show a warning, and the laptop says how to get "
        "past it. Then do what the voice says. Whenever the cards are down, point the phone at them and press the "
        "big button. No phone? Choose the laptop’s own camera and hold the cards up to it, or play without the app.",
    ),
    "table": (
        "A phone watches the table, and the laptop tells you what to do.",
        "--source phone",
        "Scan the code on the screen with the phone. Its browser will show a warning, and the laptop says how to get "
        "past it. Tap “Start camera”, and move the phone until it sees all the cards. Then do what the voice says. "
        "No phone? Choose the laptop’s own camera and hold the cards up to it, or play without the app.",
    ),
    "show": (
        "The laptop’s own camera reads your card, so there is nothing to build.",
        "--mode show",
        "Hold the card that you have chosen up to the laptop’s camera. The app shows its message in large type, and "
        "reads it aloud.",
    ),
}
"""By mode: what the page is about, the options to type, and what to do then."""


class _Step(NamedTuple):
    heading: str
    height: float
    draw: Callable[[], None]
    """From the origin, which is below the heading."""


def draw_setting_up(pen: Pen, kit: Kit, players: int, cards: int, with_backs: bool, deck: Deck) -> None:
    page.draw_title(pen, "Before you play", _HOW_TO_PLAY[kit.mode][0], _ACCENT, anatomy.TROT, "pinto")
    cutting = _Step(f"Cut out the {cards} cards", 28, partial(_draw_cutting, pen, kit, with_backs))
    laying = _Step("Lay the table", 58, partial(_draw_laying, pen, kit, players))
    starting = _Step("Start the game", 46, partial(_draw_starting, pen, kit, players, deck))
    stand = _Step("Put a phone above the table, in one of these ways", 97, partial(_draw_stands, pen))
    later = stand._replace(heading="Another day, for hands-free play: put the phone above the table")
    steps = {"table": [cutting, stand, laying, starting], "snap": [cutting, laying, starting, later]}
    top = 31.0
    for number, step in enumerate(steps.get(kit.mode, [cutting, laying, starting]), 1):
        page.draw_badge(pen, 3.2, top + 3.5, str(number), _ACCENT, 3.2)
        page.draw_heading(pen, step.heading, 8.5, top)
        with pen.at(0, top + 8):
            step.draw()
        top += step.height


def _draw_cutting(pen: Pen, kit: Kit, with_backs: bool) -> None:
    hiding = (
        "The patterned backs hide the faces on ordinary office paper too."
        if with_backs
        else "Faces show through office paper: slip each card into a sleeve with an old playing card, or print the kit "
        "with --backs."
    )
    paper = "Matte white card of 160 to 200 g/m² (65 lb cover) shuffles best; glossy paper dazzles the camera."
    text = f"Cut between the marks, leaving each card its white edge. {paper} {hiding} {kit.shared_with}"
    draw_paragraph(pen, text, (0, 0), WIDTH, _TEXT)


def _draw_stands(pen: Pen) -> None:
    for column, stand in enumerate(STANDS):
        with pen.at(64 * column, 1):
            page.draw_panel(pen, Area(0, 0, 60, 52), mix(RIBBON_BLUE, WHITE, 0.92))
            with pen.at(32.5, 47.5, 0.6):
                stand.draw(pen)
            pen.write(stand.name, Area(0, 53, 60, 6), 4.6, align="left")
            draw_paragraph(pen, stand.text, (0, 59), 60)
    advice = (
        "Use the back camera, without zoom. Make sure that nothing can tip over, and light the table from one side."
    )
    draw_paragraph(pen, advice, (0, 80), WIDTH, _TEXT)


def _draw_laying(pen: Pen, kit: Kit, players: int) -> None:
    with pen.at(WIDTH - 46, 19):
        _draw_table(pen, kit, players)
    seating = (
        "Each player lays a seat card at her place, where the phone can see it. The numbers go round to the left"
        f"{kit.seats_start}. Play your cards face up near your own seat card."
        if kit.has_seats
        else "You need no seat card. Spread the cards face down, wherever you like."
    )
    bottom = draw_paragraph(pen, seating, (0, 0), 90, _TEXT)
    draw_paragraph(pen, kit.advice, (0, bottom + 2), 90, _TEXT)


def _draw_starting(pen: Pen, kit: Kit, players: int, deck: Deck) -> None:
    _, options, then = _HOW_TO_PLAY[kit.mode]
    order = "your own name" if players == 1 else "your own names in seat order"
    draw_paragraph(
        pen, f"Choose the game on the laptop’s home screen, or type this with {order}:", (0, 0), WIDTH, _TEXT
    )
    typed = f"play {kit.game.key} --players {','.join(_NAMES[:players])} {options} --coach"
    if deck.origin != kit.game.deck_kind:
        typed += f" --deck {deck.origin}" if re.fullmatch(r"[\w./-]+", deck.origin) else f' --deck "{deck.origin}"'
    page.draw_panel(pen, Area(0, 7, WIDTH, 10), mix(GOLD, WHITE, 0.8))
    pen.write(command(typed), Area(3, 8, WIDTH - 6, 8), 4.6)
    draw_paragraph(pen, then, (0, 20), WIDTH, _TEXT)


def _draw_table(pen: Pen, kit: Kit, players: int) -> None:
    """From above, around the origin."""
    page.draw_panel(pen, Area(-46, -26, 92, 52), mix(page.GREEN, WHITE, 0.82))
    if kit.has_seats:
        caption = f"What the phone sees: {NARROWEST_VIEW} to {WIDEST_VIEW} cm of table"
        pen.write(caption, Area(-46, 26.5, 92, 5), 3.2, font=Font.PLAIN)
    kit.draw_middle(pen)
    far = players // 2 + players % 2
    for seat in range(players if kit.has_seats else 0):
        # Seat 1 is at the near left, and the others follow clockwise.
        side, place, count = (-1, seat - 1, far) if 1 <= seat <= far else (1, (players - seat) % players, players - far)
        with pen.at(88 * ((place + 0.5) / count - 0.5), 16 * side):
            pen.outlined(box(Area(-8.2, -4.5, 6.4, 9), 0.8), SEAT_COLOURS[seat], 0.22)
            pen.write(str(seat + 1), Area(-8.2, -4.5, 6.4, 9), 5.4)
            draw_token(pen, 4, -2 * side, 6, colour=GOLD)
            pen.write(_NAMES[seat], Area(-13, 7.2 * side - 2, 16, 4), 3.2, INK)
