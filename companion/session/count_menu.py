"""All that can be done in a count at one moment, as a menu."""

from collections.abc import Iterator, Sequence
from functools import partial

from companion.core.plain_cards import MOST_SYMBOLS, NO_SYMBOLS, SYMBOLS, plain_card
from companion.counting.board import CountDetails
from companion.session import commands
from companion.session.count_session import CountSession
from companion.session.dialogs import Choice, Illustration, Look, Menu, Outline

_SIGNS = dict(zip(SYMBOLS, ("♥\ufe0e", "☾", "✿", "Ʊ"), strict=True))


def count_menu(session: CountSession, first: Sequence[Choice] = (), more: Sequence[Choice] = ()) -> Menu:
    """A screen adds its own choices: `first` in full view, and the others under More."""
    count = session.snapshot
    pile = count.details
    assert isinstance(pile, CountDetails)
    is_done, is_begun = bool(count.players) and pile.seat is None, bool(pile.cards or pile.unread)

    def choice(label: str, command: commands.Command, look: Look, can: object = True, detail: str = "") -> Choice:
        return Choice(label, partial(session.send, command, count.revision) if can else None, look=look, detail=detail)

    def tiles() -> Iterator[Choice]:
        for card in (plain_card(symbol, number + 1) for symbol in SYMBOLS for number in range(MOST_SYMBOLS)):
            detail = "likeliest" if card.id == pile.guess else ""
            yield choice(f"{card.count} {_SIGNS[card.symbol]}", commands.OfferCards((card.id,)), "tile", detail=detail)
        yield choice("No symbols", commands.OfferCards((NO_SYMBOLS.id,)), "answer")

    choices: list[Choice] = []
    if pile.asked:
        choices += [*tiles(), choice("Not a card", commands.NoCard(), "answer")]
    if is_begun and not (is_done or pile.asked):
        choices.append(choice("That is the whole pile", commands.NextPile(), "main"))
    if pile.can_save:
        choices.append(choice("Save as a game", commands.SaveCount(), "main"))
    choices += first
    take = partial(session.take_photo, turn=session.photo_turn)
    if not (is_done or is_begun or pile.photo):
        whose = "the" if pile.seat is None else f"{count.players[pile.seat]}’s"
        choices.append(Choice(f"Take a photo of {whose} pile", on_photo=take, look="main"))
    elif not is_done:
        choices.append(Choice("Add a photo", on_photo=take, look="tool"))
    if pile.photo and not is_done:
        choices.append(Choice("Take it again", on_photo=partial(take, again=True), look="tool"))

    others = [
        Choice("Add a card by its symbols", None if is_done else partial(Menu, "Which card?", list(tiles()))),
        choice("One more of the last card", commands.AddCopy(), "line", pile.cards and not is_done),
        choice("This pile is empty", commands.NextPile(), "line", count.players and not (is_done or is_begun)),
        choice("Count again", commands.NextPile(), "line", count.status == "finished"),
        Choice("Trophy room", link="trophies"),
    ]
    if not pile.asked:
        choices.append(choice("Undo", commands.Undo(), "tool", count.undo, count.undo))
    choices.append(Choice("More", partial(Menu, "More", [*others, *more]), look="tool"))
    return Menu(count.title, choices, pile.asked, pictures=list(_pictures(session, pile)), about=count.revision)


def _pictures(session: CountSession, pile: CountDetails) -> Iterator[Illustration]:
    if (photo := session.close_ups.photo) is not None:
        outlines = [
            Outline(mark.corners, "?", "asked" if mark.is_asked else "unread")
            if mark.count is None
            else Outline(mark.corners, str(mark.count))
            for mark in pile.marks
        ]
        yield Illustration(photo, f"The pile: {', '.join(outline.label for outline in outlines)}", outlines)
    if (unread := session.unread_picture) is not None:
        yield Illustration(unread, "The card that was not read")
