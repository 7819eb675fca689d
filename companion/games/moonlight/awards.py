"""What the players of Moonlight's Game can be praised for."""

from collections import Counter
from collections.abc import Iterator

from companion.core.awards import Best, Feat, longest_run, most
from companion.core.cards import counted, plural
from companion.core.match import Match
from companion.core.plain_cards import is_plain
from companion.games.moonlight.rules import Moonlight


def feats(match: Match[Moonlight]) -> Iterator[Feat]:
    players, piles = match.players, [stack.bonus for stack in match.state.stacks]
    flips = [state.last for state in match.states if state.last]
    taps = [flip.tap for flip in flips]
    for seat, wins in most([taps.count(seat) for seat in range(len(players))], 2):
        yield Feat(seat, "Quickest hand", f"{players[seat]} won {wins} flips, and nobody won more.")
    for seat, run in most(_tap_runs(match), 2):
        yield Feat(seat, "Winning streak", f"{players[seat]} won {run} flips in a row.")
    for symbol in dict.fromkeys(symbol for pile in piles for symbol in pile.by_symbol):
        for seat, count in most([pile.by_symbol.get(symbol, 0) for pile in piles], 2):
            reason = f"{players[seat]} collected {counted(count, symbol)}, and nobody has more."
            yield Feat(seat, f"Keeper of the {plural(symbol)}", reason)
    if winners := [tap for tap in taps if tap is not None]:
        yield Feat(winners[0], "Flying start", f"{players[winners[0]]} was the first to win a flip.")
        yield Feat(winners[-1], "Strong finish", f"{players[winners[-1]]} won the last card that anyone won.")
    for seat, pile in enumerate(piles):
        if len(pile.cards) > 1:
            yield Feat(seat, "Sharp eyes", f"{players[seat]} spotted {len(pile.cards)} matches first.")
    for seat, pile in enumerate(piles):
        for card in sorted(pile.cards, key=lambda card: -card.count):
            if is_plain(card):  # It has no name but its symbols.
                yield Feat(seat, "Treasure hunter", f"{players[seat]} won a card with {card.symbols}.")
            else:
                yield Feat(seat, f"{card.name}'s friend", f"{players[seat]} won {card.name}, with {card.symbols}.")
    for seat, player in enumerate(players):
        for card, times in Counter(flip.cards[seat] for flip in flips).most_common():
            often = f" {times} times" if times > 1 else ""
            yield Feat(seat, f"{card.name}'s rider", f"{player} turned up {card.name}{often}.")


def bests(match: Match[Moonlight]) -> Iterator[Best]:
    for seat, (symbols, run) in enumerate(zip(match.state.points(), _tap_runs(match), strict=True)):
        yield Best(seat, "Biggest bonus pile", symbols, counted(symbols, "symbol"))
        if run > 1:
            yield Best(seat, "Flips in a row", run, counted(run, "flip"))


def _tap_runs(match: Match[Moonlight]) -> list[int]:
    taps = [state.last.tap for state in match.states if state.last]
    return [longest_run([tap == seat for tap in taps]) for seat in range(len(match.players))]
