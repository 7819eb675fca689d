"""Kits, cards and results sheets to print. Each function returns what to tell the user."""

from collections.abc import Iterator
from pathlib import Path

from companion.actions.scoring import story
from companion.core.cards import Card, Deck, DeckKind, counted
from companion.core.records import check_deck_kind
from companion.decks.ids import why_unprintable
from companion.decks.loading import TABLE, check_deck, sound_deck
from companion.decks.rows import is_cut_out
from companion.errors import CompanionError
from companion.games.registry import DEFINITIONS, GAMES, awards, game_named
from companion.printing.drawings import load_drawing
from companion.printing.kit.contents import kit_cards, write_kit
from companion.printing.paper import paper_named
from companion.printing.results import write_results
from companion.printing.sheets import Progress, Style, sheets_for, write_pdf, write_pngs
from companion.storage.history import SavedGame

_USUAL_PLAYERS = 4
_NOT_PRINTED = (
    'an "image" is what a bought card is recognised by, and would not be printed. To print it on the card, move its '
    'name to a column "drawing". To print a bought card with a picture of ours, empty the cell in a copy of the deck.'
)


def print_kit(
    game: str,
    pdf: Path,
    players: int | None = None,
    paper: str = "a4",
    *,
    deck: str | None = None,
    backs: bool = False,
    low_ink: bool = False,
    progress: Progress | None = None,
) -> tuple[list[str], list[str]]:
    """What was written, and any warnings. Without a number of players it is for four, or as many as can play."""
    rules, style = game_named(game), Style(paper_named(paper), backs, low_ink)
    fewest, most = rules.seats[0], rules.seats[-1]
    players = min(_USUAL_PLAYERS, most) if players is None else players
    if players not in rules.seats:
        allowed = "1 player" if most == 1 else f"{fewest} to {most} players"
        raise CompanionError(f"{rules.title} is for {allowed}, not {players}.", f"Ask for a kit for {allowed}.")
    _check_name(pdf)
    chosen, warnings = _deck_to_print(deck or rules.deck_kind)
    check_deck_kind(chosen, rules.deck_kind, rules.title)
    kit = DEFINITIONS[rules.key].kit()
    write_kit(kit, chosen, players, pdf, style, progress)
    cards = len(kit_cards(kit, chosen, players))
    written = (
        f"Wrote {rules.title} for {counted(players, 'player')} to {pdf}: "
        f"two pages of instructions, and {cards} cards on {sheets_for(cards)} sheets."
        f"{' Its last page is for drawing on.' if kit.last_page else ''}"
    )
    return [written, _how_to_print(style)], warnings


def print_cards(
    deck: str,
    pdf: Path | None,
    png_folder: Path | None = None,
    paper: str = "a4",
    copies: int = 1,
    progress: Progress | None = None,
    *,
    backs: bool = False,
    low_ink: bool = False,
) -> tuple[list[str], list[str]]:
    """What was written, and any warnings."""
    if not (pdf or png_folder):
        raise CompanionError("There is nowhere to print to.", "Give -o FILE.pdf or --png FOLDER.")
    if pdf:
        _check_name(pdf)
    style = Style(paper_named(paper), backs, low_ink)
    cards, warnings = (TABLE, []) if deck.lower() == TABLE.name else _deck_to_print(deck)
    done, total = [], len(cards) * copies
    if pdf:
        write_pdf(cards, pdf, style, copies, progress)
        done += [f"Wrote {counted(total, 'card')} to {pdf}.", _how_to_print(style)]
    if png_folder:
        write_pngs(cards, png_folder, style, copies, progress)
        done.append(f"Wrote {counted(total, 'card')} to {png_folder}.")
    return done + _too_few(cards.kind, total), warnings


def _too_few(kind: DeckKind, cards: int) -> list[str]:
    """A reminder, if a game that is played with such cards needs more of them for some number of players."""
    for game in GAMES.values():
        if (
            game.deck_kind == kind
            and game.cards_each
            and (players := max(2, cards // game.cards_each + 1)) in game.seats
        ):
            return [
                f"That is too few to deal {game.cards_each} each to {players} players. For them, print more copies."
            ]
    return []


def print_results(game: SavedGame, pdf: Path, paper: str = "a4") -> list[str]:
    write_results(pdf, game.match, game.started[:10], awards(game.match), story(game.match), paper_named(paper))
    return [f"Wrote the results to {pdf}."]


def _deck_to_print(name: str) -> tuple[Deck, list[str]]:
    """With any warnings. It is refused if a card would not come out as its row says, or would not stay readable."""
    checked = check_deck(name)
    for card in checked.deck:
        for column, fault in _faults_on_paper(card):
            checked.refuse(card, column, fault)
    deck = sound_deck(checked)
    taught = [card.name for card in deck if card.image]
    return deck, [f"Taught cards, such as {taught[0]}, are printed with a picture of ours."] if taught else []


def _faults_on_paper(card: Card) -> Iterator[tuple[str, str]]:
    if fault := why_unprintable(card):
        yield "id", fault
    if card.image and not is_cut_out(card, card.image):  # No look at it could tell a drawing from a card's scan.
        yield "image", _NOT_PRINTED
    try:
        if card.drawing:
            load_drawing(card.drawing)
    except CompanionError as error:
        yield "drawing", str(error)


def _check_name(pdf: Path) -> None:
    if pdf.suffix.lower() != ".pdf":
        raise CompanionError(f"{pdf} is not a PDF's name.", "Give a name that ends in .pdf.")


def _how_to_print(style: Style) -> str:
    if style.backs:
        return (
            "Print it at 100%, not “fit to page”, and two-sided, flipping on the long edge. "
            "Office paper will do; matte card of 160 g/m² shuffles better."
        )
    return (
        "Print it at 100%, not “fit to page”, one-sided, on matte card of 160 to 200 g/m². "
        "Faces show through office paper unless you add backs."
    )
