"""The forms that start a game and a count."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from companion.core.cards import SEAT_CARDS, Deck, fold
from companion.core.game import RIDER_LEVELS
from companion.core.prompts import mode_named
from companion.decks.loading import load_deck, saved_decks
from companion.dragged import unquoted
from companion.errors import CompanionError
from companion.games.registry import GAMES
from companion.session.count_session import CountSession
from companion.session.dialogs import Field, Form, Number, Pick, Remark, Text, Tick, Values
from companion.session.game_setup import PHONE, GameSetup, split_names, usual_deck, usual_mode
from companion.storage.history import History
from companion.storage.players import known_players

Cameras = Sequence[tuple[int, str]]
"""Each one's number and name."""

_TYPED_IN = "\0"
"""The option that opens a line to type in."""
_NO_CAMERA = ""
_PHOTO_SOURCES = PHONE, _TYPED_IN
_MODES = {"snap": "One photo: no stand", "table": "Lie under the camera", "show": "Are held up to it"}
_RIDERS = {"Does not play": ""} | {f"Rides: {level}": level for level in RIDER_LEVELS}
_MOST_HEAD_START = 3
_SUMS = {"At once": "", "We add them up first": "held"}


class SetupForm(Form):
    def __init__(self, first: GameSetup, start: Callable[[], object], *, add_first: bool) -> None:
        self._first, self._add_first = first, add_first
        self._source = first.source
        self._cameras: Cameras = ()
        self._decks, self._known_players = list(saved_decks()), known_names()
        self._head_starts = first.head_starts()
        self._usual_decks = {game: usual_deck(game) for game in GAMES}
        self._deck: Deck | None = None
        super().__init__("New game", self._fields, lambda _: start(), button="Start", shared=True)

    @property
    def setup(self) -> GameSetup:
        return self._setup_from(self.values)

    @property
    def add_first(self) -> bool:
        return bool(self.values.get("sums", self._add_first))

    def list_cameras(self, cameras: Cameras, source: str) -> None:
        """Finding them takes a while. `source` is the first one, with a remembered camera's present number."""
        self._cameras, self._source = cameras, source
        self.refresh()

    def use_deck(self, deck: Deck | None) -> None:
        """The chosen one, once it has been loaded."""
        self._deck = deck
        self.refresh()

    def _fields(self, values: Values) -> Iterator[Field]:
        first = self._first
        yield Pick("Game", {game.title: key for key, game in GAMES.items()}, first.game, name="game")
        rules = GAMES[values["game"]]
        yield _players_field(", ".join(first.players), self._known_players)
        names = split_names(values["players"])[: len(SEAT_CARDS)]
        if rules.first_seat:
            yield Pick(rules.first_seat, {name: name for name in names} or {"The first": ""}, name="dealer")
        if "stacks" in rules.record_keys:
            yield Text("Stacks", first.stacks, "20, or 12, 8", name="stacks")
        if rules.has_house_rules:
            yield Pick("Computer", _RIDERS, fold(first.rider), name="rider")
            yield from self._head_start_fields(values, names)
        own_deck = first.deck if GAMES[first.game].deck_kind == rules.deck_kind else ""
        yield from _deck_fields(values, own_deck or self._usual_decks[rules.key], self._decks)
        yield from _source_fields(values, _NO_CAMERA if first.mode == "keys" else self._source, self._cameras)
        if values["camera"] != _NO_CAMERA:
            yield self._mode_field(values)
        if rules.has_sums:
            yield Pick("Sums", _SUMS, "held" * self._add_first, name="sums")
        yield Remark("", self._setup_from(values).shortfall(self._deck) if self._deck else "", name="shortfall")

    def _head_start_fields(self, values: Values, names: Sequence[str]) -> Iterator[Field]:
        usual = {name: self._head_starts.get(fold(name), 0) for name in names}
        yield Tick("Head start", any(usual.values()), name="ahead")
        for name, points in usual.items() if values["ahead"] else ():
            yield Number(_ahead(name), points, 0, _MOST_HEAD_START)

    def _mode_field(self, values: Values) -> Pick:
        """Photos come from a phone or from files. With another camera than last time, the usual mode comes first."""
        first, game, camera = self._first, values["game"], values["camera"]
        modes = [mode for mode in _MODES if mode in GAMES[game].modes and (mode != "snap" or camera in _PHOTO_SOURCES)]
        is_as_before = first.mode in modes and (camera == PHONE) == (first.source == PHONE)
        usual = first.mode if is_as_before else usual_mode(game, camera)
        return Pick("Cards", {_MODES[mode]: mode for mode in modes}, usual, name="mode")

    def _setup_from(self, values: Values) -> GameSetup:
        rules, names = GAMES[values["game"]], split_names(values["players"])
        dealer = names.index(values["dealer"]) if rules.first_seat and values["dealer"] in names else 0
        has_camera = values["camera"] != _NO_CAMERA
        ahead = {name: values.get(_ahead(name)) for name in names} if rules.has_house_rules and values["ahead"] else {}
        return GameSetup(
            rules.key,
            (names[dealer:] + names[:dealer])[: 1 if len(rules.seats) == 1 else None],
            _chosen(values, "deck", "deck-file"),
            mode_named(values["mode"]) if has_camera else "keys",
            _chosen(values, "camera", "source") if has_camera else self._first.source,
            values["stacks"] if "stacks" in rules.record_keys else "",
            values["rider"] if rules.has_house_rules else "",
            ",".join(f"{name}={points}" for name, points in ahead.items() if points),
        )


def count_form(
    players: Sequence[str], source: str, cameras: Cameras, start: Callable[[CountSession, str], object]
) -> Form:
    """`start` gets the session and its source, which is empty if cards are to be typed."""
    decks, known_players = list(saved_decks()), known_names()

    def fields(values: Values) -> Iterator[Field]:
        yield _players_field(", ".join(players), known_players)
        yield from _deck_fields(values, "", decks)
        yield from _source_fields(values, source, cameras)

    def accept(values: Values) -> object:
        deck = load_deck(_chosen(values, "deck", "deck-file") or "symbols")
        return start(CountSession(deck, split_names(values["players"])), _chosen(values, "camera", "source"))

    hint = "Name the players to count each one's pile and find the winner, or nobody to count one pile."
    return Form("Count bonus piles", fields, accept, hint, button="Start", shared=True)


def _ahead(name: str) -> str:
    return f"+ {name}"


def known_names() -> list[str]:
    """Of everybody who has played."""
    with suppress(CompanionError):
        return known_players(History.usual().database)
    return []


def _players_field(names: str, known: Sequence[str]) -> Text:
    return Text("Players", names, "Ann, Ben, Cleo", name="players", known={"": known}, many=True)


def _deck_fields(values: Values, deck: str, saved: Sequence[str]) -> Iterator[Field]:
    options = {"Built-in": "", **{name: name for name in saved}, "A deck file…": _TYPED_IN}
    is_listed = deck in options.values()
    yield Pick("Deck", options, deck if is_listed else _TYPED_IN, name="deck", laptop_options=[_TYPED_IN])
    if values["deck"] == _TYPED_IN:
        yield Text("", "" if is_listed else deck, "the file's path", name="deck-file", laptop_only=True)


def _source_fields(values: Values, source: str, cameras: Cameras) -> Iterator[Field]:
    named = {str(number): name for number, name in cameras} or {source if source.isdecimal() else "0": "Camera"}
    options = {"My phone": PHONE} | {f"{name} ({number})": number for number, name in named.items()}
    options |= {"None: we name the cards": _NO_CAMERA, "Photos, a film or a stream…": _TYPED_IN}
    source = next(iter(named)) if source.isdecimal() and source not in named else source
    is_listed = source in options.values()
    yield Pick("Camera", options, source if is_listed else _TYPED_IN, name="camera", laptop_options=[_TYPED_IN])
    if values["camera"] == _TYPED_IN:
        yield Text("", "" if is_listed else source, "a path or a URL", name="source", laptop_only=True)


def _chosen(values: Values, pick: str, line: str) -> str:
    return unquoted(values[line]) if values[pick] == _TYPED_IN else str(values[pick])
