"""The kit of Horse Show, with its rules on one page."""

from companion.core.cards import CHOICE_CARDS, PASS, Assist, Deck, Event, EventType, Horse
from companion.core.records import replay_record
from companion.decks import easel, face
from companion.decks.allowance import Allowance
from companion.decks.face import Area
from companion.games.horse_show.judging import Verdict
from companion.games.horse_show.lessons import MEANINGS
from companion.games.horse_show.rules import HorseShow
from companion.printing import backs
from companion.printing.art import anatomy
from companion.printing.art.emblems import CREAM, GOLD, RIBBON_BLUE, TYPE_COLOURS, draw_rosette
from companion.printing.art.pictograms import draw_type_tile
from companion.printing.kit import page
from companion.printing.kit.page import RED, WIDTH, Kit, Rule, draw_close_up, draw_paragraph, draw_token
from companion.printing.layouts.windows import EDGE
from companion.printing.lettering import Font
from companion.printing.pen import BLACK, INK, WHITE, Pen, mix
from companion.printing.shapes import box, hole, star

_PLAYERS = ["Ann", "Ben", "Cleo"]
_EXAMPLE = {"event": "E02", "entries": {"Ann": ["H03"], "Ben": ["H06"], "Cleo": ["H12", "A01"]}}
"""One event with a favor, a penalty, a home bonus, an assist, a horse outside its main event, and a tie."""
_YELLOW, _GREEN, _PURPLE, _ORANGE = TYPE_COLOURS.values()


def _draw_rules(pen: Pen, deck: Deck) -> None:
    aim = "For 2 to 4 players. Enter twelve events, and win the most ribbons."
    page.draw_title(pen, HorseShow.title, aim, RIBBON_BLUE, anatomy.GALLOP, "palomino")
    _draw_the_cards(pen, deck, 31)
    page.draw_rules(pen, _rules(), Area(0, 78, WIDTH, 118), RIBBON_BLUE)
    state = replay_record(HorseShow, {"players": _PLAYERS, "events": [_EXAMPLE]}, deck).state
    assert isinstance(state, HorseShow)
    with pen.at(0, 197):
        _draw_example(pen, state.verdicts[0])


def _draw_the_cards(pen: Pen, deck: Deck, top: float) -> None:
    kinds = (
        (
            deck.all(Horse)[0],
            "A horse has a number for each type of event, a dot by its main event, and a tie-breaker number, TB.",
        ),
        (deck.all(Assist)[1], "An assist adds points to any horse, but only in its own type of event."),
        (
            deck.all(Event)[2],
            "An event card is the ribbon to win. It gives + or − to some horses, so look for the same little "
            "picture on yours.",
        ),
    )
    for column, (card, text) in enumerate(kinds):
        left = column * 64
        draw_close_up(pen, card, (left + 4.5, top), 0.72, with_column=True)
        draw_paragraph(pen, text, (left, top + 29.6), 60, align="centre")


def _rules() -> list[Rule]:
    return [
        Rule(
            "Deal",
            "The dealer shuffles the event cards into a face-down pile. She mixes the other cards, deals them "
            "equally, face down, and puts any spares away. Your share is your stable.",
            _piles,
        ),
        Rule(
            "Pick five",
            "A show is three events. Before every show, secretly take a hand of five out of your stable, with "
            "three horses or more in it. The rest of your stable waits face down.",
            lambda pen: page.draw_fan(pen, (_YELLOW, _GREEN, _PURPLE, _ORANGE, _GREEN)),
        ),
        Rule(
            "Turn up an event",
            "The host, or home club, is the dealer at first. She lays three event cards face down and "
            "turns up one. For a dealer’s choice, she picks the type with a Choose card.",
            _three_events,
        ),
        Rule(
            "One, two, three!",
            "From your hand, choose one horse and, if you like, assists of the event’s type. Count to three, and "
            "all lay them face up together. No horse left? Lay a Pass card and sit out.",
            _count_of_three,
        ),
        Rule(
            "Add up",
            "Start with your horse’s number for this type. Add your assists, and each + or − on the event card that "
            "fits you or your horse. Top total wins. In a tie, the higher TB wins.",
            _sum,
        ),
        Rule(
            "Take the ribbon",
            "The winner keeps the event card. Her horse and assists stay under it until the game ends. Other "
            "cards played go back to their stables, not into a hand. Now play the next event.",
            _won_ribbon,
        ),
        Rule(
            "Play four shows",
            "After three events, return your hand to your stable and pick five again. The player on the host’s left "
            "hosts next. With three players, each hosts one event of the last show.",
            page.draw_round_the_table,
        ),
        Rule(
            "Most ribbons wins",
            "If the lead is shared, the dealer shuffles all the cards and deals again, to the leaders only. She hosts "
            "one more event for them, and its winner is the champion.",
            page.draw_first_prize,
        ),
    ]


def _piles(pen: Pen) -> None:
    page.draw_pile(pen, 0, -5, backs.EVENT.colour)
    page.draw_pile(pen, -5.5, 6, backs.STABLE.colour)
    page.draw_pile(pen, 5.5, 6, backs.STABLE.colour)


def _three_events(pen: Pen) -> None:
    draw_token(pen, -7, 0, colour=_YELLOW)
    draw_token(pen, 0, 0, back=backs.EVENT.colour)
    draw_token(pen, 7, 0, back=backs.EVENT.colour)


def _count_of_three(pen: Pen) -> None:
    page.draw_bubble(pen, "1, 2, 3!", -6)
    draw_token(pen, -4.5, 6.5, -12, colour=_YELLOW)
    draw_token(pen, 4.5, 6, 12, colour=_GREEN)


def _sum(pen: Pen) -> None:
    pen.outlined(box(Area(-7.5, -9.5, 15, 19), 1.5), CREAM, 0.25)
    for row, text in enumerate(("5", "+ 2", "7")):
        pen.write(text, Area(-6, -9 + 5.2 * row + 1.6 * (row == 2), 10, 6), 5, align="right")
    pen.stroke("M -5 2.4 L 5 2.4", INK, 0.4)


def _won_ribbon(pen: Pen) -> None:
    with pen.at(0, 0, 1.4):
        draw_token(pen, -2, -1.6, -16, colour=_GREEN)
        draw_token(pen, 1.6, 1.4, 6, colour=WHITE)
    with pen.at(2.4, -0.4, 0.3, 6):
        draw_rosette(pen)


def _draw_example(pen: Pen, verdict: Verdict) -> None:
    """Takes 63 mm down from the origin. Every number in it comes from the verdict."""
    page.draw_panel(pen, Area(0, 0, WIDTH, 63), mix(GOLD, WHITE, 0.8))
    page.draw_heading(pen, "One event, added up", 4, 2)
    pen.write(f"{_PLAYERS[verdict.host or 0]} is the host", Area(4, 10, 46, 5), 4, align="left")
    draw_close_up(pen, verdict.event, (4, 15.5), 0.62, with_column=True)
    draw_paragraph(pen, f"It is a {verdict.type} event, so every horse uses its {verdict.type} number.", (4, 41.5), 44)
    left, scale = 52.0, 0.475
    for own in verdict.sums:
        entry, width = own.entry, (face.PICTURE.width + face.COLUMN.width) * scale
        pen.write(f"{_PLAYERS[entry.seat]} enters", Area(left, 10, width, 5), 4, align="left")
        draw_close_up(pen, entry.horse, (left, 15.5), scale, with_column=True)
        with pen.at(left, 15.5, scale), pen.sparing(1):
            row = EDGE.height / len(EventType)
            ring = Area(-1, EDGE.top + list(EventType).index(verdict.type) * row - 1, EDGE.width + 2, row + 2)
            pen.stroke(box(ring, 3), RED, 1.3)
        for assist in entry.assists:
            draw_close_up(pen, assist, (left + width + 1.5, 15.5), scale)
            width += face.PICTURE.width * scale + 1.5
        working = str(own).rpartition(" = ")[0]
        pen.write(working, Area(left, 35, width, 5), 3.4, font=Font.PLAIN)
        if entry == verdict.winner:
            pen.outlined(star(left + width / 2 + 10, 43, 3), GOLD, 0.25)
        pen.write(f"= {own.total}", Area(left, 39.5, width, 7), 6)
        left += (face.PICTURE.width + face.COLUMN.width) * scale + 2
    bottom = draw_paragraph(pen, " ".join(verdict.remarks(_PLAYERS)), (52, 48.5), WIDTH - 56)
    draw_paragraph(pen, verdict.headline(_PLAYERS), (52, bottom + 1), WIDTH - 56, 4.8, font=Font.HEAVY)


def _draw_own_horse(pen: Pen, deck: Deck) -> None:
    aim = "Draw a horse, and the app turns it into a card for your deck."
    page.draw_title(pen, "Make your own horse", aim, _ORANGE, anatomy.REAR, "appaloosa")
    with pen.at((WIDTH - easel.OUTSIDE.width) / 2, 31), pen.sparing(1):
        pen.fill(box(easel.OUTSIDE) + hole(easel.INSIDE), BLACK)
        pen.write("Draw it large, with bold colours", Area(0, 0, easel.OUTSIDE.width, easel.INSIDE.top), 4.6, WHITE)
    allowance = Allowance.of(deck)
    page.draw_heading(
        pen, f"Share out {allowance.points} points, {allowance.least} to {allowance.most} for each event", 0, 175
    )
    for row, kind in enumerate(EventType):
        with pen.at(0, 184 + 14 * row):
            with pen.at(6, 6, 0.6):
                draw_type_tile(pen, kind)
            pen.stroke(box(Area(14.5, 0.4, 11.2, 11.2), 1.5), INK, 0.3)
            pen.write(MEANINGS[kind], Area(29, 0, WIDTH - 29, 12), 3.8, INK, Font.PLAIN, "left")
    pen.write("Its name is", Area(0, 241, 26, 8), 4.6, align="left")
    pen.stroke(f"M 26 247 L {WIDTH} 247", INK, 0.3)
    then = "Then choose “More” and “Make your own horse” on the phone or the laptop, and photograph this page."
    draw_paragraph(pen, then, (0, 253), WIDTH, 3.9)


def _draw_middle(pen: Pen) -> None:
    for x in (-8, 0, 8):
        draw_token(pen, x, 0, back=backs.EVENT.colour if x >= 0 else "", colour=GOLD)


KIT = Kit(
    HorseShow,
    _draw_rules,
    advice="Keep the Choose and Pass cards face down until you need them. Event cards go in the middle.",
    seats_start=", from the dealer",
    table_cards=lambda players: [*CHOICE_CARDS, *[PASS] * players],
    draw_middle=_draw_middle,
    mode="snap",
    last_page=_draw_own_horse,
)
