"""The Horse Show board: the event, the winning horse, and each player's cards, sum and ribbons."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from companion.core.cards import Deck, EventType, counted
from companion.games.horse_show.board import HorseShowDetails, ShownEntry, ShownEvent
from companion.games.horse_show.judging import signed
from companion.session.snapshot import Placing, Snapshot
from companion.tui.boards.board import Board, card_of
from companion.tui.theme import BLUE, CREAM, DIM, GOLD, NIGHT, ROSETTE_COLOURS, TYPE_COLOURS
from companion.tui.widgets.big_text import BigText
from companion.tui.widgets.picture import Picture
from companion.tui.widgets.rosette import Rosette
from companion.tui.widgets.words import Words

_WITHOUT_A_HORSE = {
    "idle": "",
    "awaited": "… waiting",
    "chosen": "✓ has chosen",
    "sits out": "sits out",
    "watching": "watching the playoff",
}
_BEFORE_THE_SUMS = "conferring", "adding"


class _EntryRow(Horizontal):
    """One player's line on the board."""

    def compose(self) -> ComposeResult:
        yield Picture()
        yield Words()
        yield BigText()

    def show(self, entry: ShownEntry, placing: Placing, event: HorseShowDetails, deck: Deck, mark: str) -> None:
        """`mark` follows her ribbons, if a guess bears on them."""
        won = event.winner == entry.seat
        ribbons = f"{'✿' * placing.score} {counted(placing.score, 'ribbon')}".strip()
        name = Text.assemble(
            (f"{entry.seat + 1} ", DIM),
            (placing.player, f"bold {GOLD}" if won else "bold"),
            (" (host)" if entry.seat == event.host else "", DIM),
            (f"  {ribbons}", f"bold {BLUE}" if placing.score else DIM),
            (mark, f"bold {GOLD}"),
        )
        self.query_one(Picture).show_card(card_of(entry.horse, deck))
        self.query_one(Words).show(Text("\n").join([name, _cards_text(entry), _sum_text(entry)]))
        if event.by == "table":  # There are no totals, so the ribbons take their place.
            self.query_one(BigText).show(f"{placing.score}{mark}", BLUE)
        elif entry.total is not None:
            self.query_one(BigText).show(signed(entry.total), GOLD if won else CREAM)
        else:
            self.query_one(BigText).show("?" if event.phase in _BEFORE_THE_SUMS and entry.horse else "", GOLD)
        self.set_class(won, "lit")


class _Entries(Vertical):
    """Its rows are exactly as tall as each other, so that every total is as large as the rest."""

    def on_resize(self) -> None:
        for row in self.children:
            row.styles.height = max(1, self.size.height // len(self.children))


class HorseShowBoard(Board):
    def compose(self) -> ComposeResult:
        yield Words(id="event")
        with Horizontal(classes="panels"):
            with Vertical(id="spotlight"):
                yield Picture()
                yield Rosette(ROSETTE_COLOURS[0], "1st")
                yield Words(classes="caption")
            with _Entries():
                yield from (_EntryRow() for _ in self.players)

    def typed_keys(self) -> list[tuple[str, str]]:
        return [
            (f"{self.players[-1]}: roc, sad", "Cards for one player"),
            ("pass", "Sit this event out"),
            (f"1-{len(self.players)}", "Give a missed event's ribbon"),
        ]

    def awaits_sums(self, snapshot: Snapshot) -> bool:
        return isinstance(snapshot.details, HorseShowDetails) and snapshot.details.phase in _BEFORE_THE_SUMS

    def show(self, snapshot: Snapshot, deck: Deck) -> None:
        details = snapshot.details
        assert isinstance(details, HorseShowDetails)
        event, banner = details.event, self.query_one("#event", Words)
        colour = TYPE_COLOURS[EventType(event.type) if event.type else None] if event else None
        is_guess = details.phase == "judged" and any(doubt.index == details.number - 1 for doubt in snapshot.doubts)
        by_table = "An event that was not read" if is_guess else "A ribbon given by the table"
        no_event = by_table if details.by == "table" else "No event yet"
        banner.show(_event_text(event) if event else Text(no_event, DIM))
        banner.styles.background = colour
        self._show_spotlight(details, deck, is_guess=is_guess)
        placings = sorted(snapshot.standings, key=lambda placing: placing.seat)
        # A guess that is nobody's ribbon yet could become anybody's.
        winners: dict[int | None, int | None] = dict(enumerate(details.ribbon_winners))
        unsure = {winners.get(doubt.index) for doubt in snapshot.doubts}
        for row, entry, placing in zip(self.query(_EntryRow), details.entries, placings, strict=True):
            row.show(entry, placing, details, deck, "?" if unsure & {entry.seat, None} else "")

    def _show_spotlight(self, details: HorseShowDetails, deck: Deck, *, is_guess: bool) -> None:
        """The ribbon that is at stake, until there is a horse that has won it."""
        spotlight = self.query_one("#spotlight")
        horse = None if details.winner is None else details.entries[details.winner].horse
        spotlight.query_one(Picture).show_card(card_of(horse, deck))
        spotlight.query_one(Picture).display, spotlight.query_one(Rosette).display = bool(horse), not horse
        if is_guess:
            caption = Text("Who won?" if details.winner is None else f"{self.players[details.winner]}? A guess", GOLD)
        elif details.phase == "conferring":
            caption = Text("The judges confer…", f"bold {GOLD}")
        elif details.winner is None:
            caption = Text("Who will win it?" if details.phase != "judged" else "Nobody entered", DIM)
        else:
            winner = f"★ {self.players[details.winner]} wins ★"
            caption = Text.assemble((winner, f"bold {GOLD}"), f"\nwith {horse.name}" if horse else "")
        spotlight.query_one(Words).show(caption)


def _cards_text(entry: ShownEntry) -> Text:
    horse = Text(f"✓ {entry.horse.name}") if entry.horse else Text(_WITHOUT_A_HORSE[entry.state], DIM)
    tie_breaker = (f" TB {entry.tb}", f"bold {GOLD}") if entry.tb is not None else ""
    assists = [
        (f" + {assist.name}: 0", DIM) if assist in entry.idle_assists else f" + {assist.name}"
        for assist in entry.assists
    ]
    # Once there is a sum, it names the assists that scored.
    shown = [text for text in assists if not (entry.terms and isinstance(text, str))]
    return Text.assemble("  ", horse, tie_breaker, *shown)


def _sum_text(entry: ShownEntry) -> Text:
    if entry.total is None:
        return Text()
    value, *extras = entry.terms
    # Lines break only before a sign, so that each term stays whole.
    terms = [f"{'−' if term.points < 0 else '+'} {abs(term.points)} {term.label}" for term in extras]
    parts = (
        [signed(value.points), *terms, f"= {signed(entry.total)}"]
        if extras
        else [f"{signed(value.points)} {value.label}"]
    )
    return Text("  " + " ".join(part.replace(" ", "\u00a0") for part in parts))


def _event_text(event: ShownEvent) -> Text:
    kind = f"{event.type} (dealer's choice)" if event.type and event.dealers_choice else event.type or "dealer's choice"
    terms = [
        f"{modifier.label} {'+' * (modifier.points >= 0)}{signed(modifier.points)}" for modifier in event.modifiers
    ]
    if event.home:
        terms.append(f"home club {event.home:+}")
    return Text.assemble(
        (f"{event.name} · {kind.upper()}\n", "bold"), " · ".join(terms) or "no favors, no penalties", style=NIGHT
    )
