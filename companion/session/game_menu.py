"""All that can be done in a game at one moment, as a menu."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from companion.core.prompts import mode_named
from companion.games.registry import GAMES, rules_text
from companion.session import commands
from companion.session.base import StaleCommand
from companion.session.corrections import Correction, card_names, moves_menu
from companion.session.dialogs import Choice, Form, Menu, Number, Pick, Text, Values
from companion.session.game_session import GameSession
from companion.session.marked_photo import has_move_in_hand, marked_photo
from companion.session.snapshot import Snapshot
from companion.session.typed import cards_named

_MEND = "Mend a card"
_MOST_IN_A_HAND = 20


def game_menu(session: GameSession, first: Sequence[Choice] = (), more: Sequence[Choice] = ()) -> Menu:
    """A screen adds its own choices, such as a rematch: `first` in full view, and the others under More."""
    game = session.snapshot
    send = partial(_sender, session, game)
    question = None if game.ceremony or _only_offers_a_ribbon(game) else game.question
    answers = [
        Choice(answer, send(commands.Answer(question.id, number)), look="answer")
        for number, answer in enumerate(question.answers if question else (), 1)
        if question
    ]
    if session.awaits_sums:
        answers.append(Choice("Show the sums", send(commands.Reveal()), look="answer"))
    is_snap = game.mode == "snap" and not game.ceremony
    pictures = marked_photo(session, game, _MEND) if is_snap else []
    naming = Choice("Name a card", None if game.status == "finished" else partial(_naming_form, session, game))
    main, cards = [], [replace(naming, look="tool")]
    if is_snap:
        main = [Choice("Take a photo", on_photo=session.take_photo, look="main")]
    elif game.mode == "keys" and naming.do:
        main, cards = [replace(naming, look="main")], []
    if pictures:
        cards, more = [Choice(_MEND, partial(_mending_form, session, game), look="tool")], [naming, *more]
    choices = [*answers, *first, *main, *_tools(session, game, cards, more)]
    return Menu(game.title, choices, question.text if question else "", pictures=pictures, about=game.revision)


def ribbon_menu(session: GameSession, game: Snapshot) -> Menu:
    choices = [
        Choice(f"{game.players[seat]} won", _sender(session, game, commands.GiveRibbon(seat)), look="answer")
        for seat in game.ribbon_seats
    ]
    return Menu("Who won this event?", choices)


def _sender(session: GameSession, game: Snapshot, command: commands.Command) -> Callable[[], None]:
    return partial(session.send, command, game.revision)


def _send_for_move(session: GameSession, game: Snapshot, command: commands.Command) -> None:
    """A form takes a while to fill in, so it holds for as long as no move is made."""
    now = session.snapshot
    if now.moves != game.moves:
        raise StaleCommand
    session.send(command, now.revision)


def _only_offers_a_ribbon(game: Snapshot) -> bool:
    """Those names show only on request, so that a stray finger gives nobody a ribbon."""
    asked = game.question
    return bool(asked and not asked.holds_play and any(game.players[s] in asked.answers for s in game.ribbon_seats))


def _tools(session: GameSession, game: Snapshot, cards: Sequence[Choice], more: Sequence[Choice]) -> Iterator[Choice]:
    """The same ones all through a game, so that none moves under a finger."""
    rules, send = GAMES[game.game], partial(_sender, session, game)

    def tool(label: str, do: Callable[[], object], can: object = True, detail: str = "") -> Choice:
        return Choice(label, do if can else None, detail=detail, look="tool")

    yield tool("Undo", send(commands.Undo()), game.undo, game.undo)
    yield tool("Redo", send(commands.Redo()), game.redo, game.redo)
    yield from cards
    if rules.has_sums:
        yield tool("Give a ribbon", partial(ribbon_menu, session, game), game.ribbon_seats)
    if rules.has_buzzers:
        yield tool("Buzzers", partial(_buzzer_menu, session), game.status != "finished")
    yield tool("More", partial(_more_menu, session, more))


def _mending_form(session: GameSession, game: Snapshot) -> Form:
    match = session.saved_game().match
    if has_move_in_hand(match):
        return _naming_form(session, game)
    return Correction(session, match, len(match.moves) - 1).form()


def _naming_form(session: GameSession, game: Snapshot) -> Form:
    def accept(values: Values) -> None:
        cards = cards_named(values["cards"], session.cards)
        seat = int(values["whose"]) if values["whose"] else None
        _send_for_move(session, game, commands.OfferCards(tuple(card.id for card in cards), seat))

    whose = {"Whoever is next": ""} | {f"{player}'s": str(seat) for seat, player in enumerate(game.people)}
    cards = Text("Cards", name="cards", known=card_names(session.cards, session.cards), only_known=True, many=True)
    return Form("Name a card", [cards, Pick("Whose", whose, name="whose")], accept, button="Play")


def _buzzer_menu(session: GameSession) -> Menu:
    players = enumerate(session.snapshot.players)
    return Menu("Buzzers", [Choice(player, partial(session.buzz, seat), look="buzzer") for seat, player in players])


def _more_menu(session: GameSession, more: Sequence[Choice]) -> Menu:
    game = session.snapshot
    rules, switch = GAMES[game.game], {True: "off", False: "on"}
    choices = [Choice(f"Correct an earlier {rules.move_word}", partial(moves_menu, session) if game.moves else None)]
    if "recount" in rules.form_fields:
        choices.append(Choice("Correct the size of a hand", partial(_hand_form, session)))
    choices.append(
        Choice(f"Turn the coach {switch[game.coaching]}", partial(session.send, commands.SetCoach(not game.coaching)))
    )
    if rules.has_sums:
        label = "Show the sums at once" if game.add_first else "We add the sums up first"
        choices.append(Choice(label, partial(session.send, commands.SetAddFirst(not game.add_first))))
    choices += [
        Choice("The rules", partial(Menu, game.title, (), rules_text(game.game, mode_named(game.mode)))),
        Choice("Trophy room", link="trophies"),
    ]
    return Menu("More", [*choices, *more])


def _hand_form(session: GameSession) -> Form:
    game = session.snapshot

    def accept(values: Values) -> None:
        _send_for_move(session, game, commands.OfferNumber(values["Cards in hand"], int(values["Player"])))

    players = {player: str(seat) for seat, player in enumerate(game.players)}
    return Form("The size of a hand", [Pick("Player", players), Number("Cards in hand", 5, 0, _MOST_IN_A_HAND)], accept)
