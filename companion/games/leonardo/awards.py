"""What the players of Leonardo's Game can be praised for."""

from collections.abc import Iterator
from itertools import pairwise

from companion.core.awards import Best, Feat, longest_run, most
from companion.core.cards import counted, plural
from companion.core.match import Match
from companion.games.leonardo.rules import Leonardo, Recount, Start, Turn


def feats(match: Match[Leonardo]) -> Iterator[Feat]:
    players, moves = match.players, [state.last for state in match.states[1:]]
    turns, changes = _turns(match), [0] * len(players)
    for before, move in zip(match.states, moves, strict=False):
        if isinstance(move, Turn):
            changes[before.on_turn] += bool(
                move.play and before.to_match and move.play.symbol != before.to_match.symbol
            )
    played = [[turn.play for turn in own if turn.play] for own in turns]

    for seat, run in most([*map(_gallop, turns)], 3):
        yield Feat(seat, "Longest gallop", f"{players[seat]} played a card on {run} turns in a row.")
    for seat, count in most(changes, 2):
        yield Feat(seat, "Quick-change artist", f"{players[seat]} changed the symbol {count} times.")
    # A recount means that the log has missed some draws, or holds some that never happened.
    if not any(isinstance(move, Recount) for move in moves):
        for seat, count in most([sum(turn.draw and bool(turn.play) for turn in own) for own in turns], 1):
            yield Feat(seat, "Lucky draw", f"{players[seat]} drew {counted(count, 'card')} that matched at once.")
    for symbol in dict.fromkeys(card.symbol for cards in played for card in cards):
        for seat, count in most([sum(card.symbol == symbol for card in cards) for cards in played], 2):
            reason = f"{players[seat]} played {count} cards with {plural(symbol)}, and nobody played more."
            yield Feat(seat, f"Keeper of the {plural(symbol)}", reason)
    for seat, cards in enumerate(played):
        for card in sorted(cards, key=lambda card: -card.count):
            yield Feat(seat, f"{card.name}'s rider", f"{players[seat]} played {card.name}, with {card.symbols}.")
    if moves and isinstance(moves[0], Start):
        yield Feat(0, "Trailblazer", f"{players[0]} started the game with {moves[0].card.name}.")


def bests(match: Match[Leonardo]) -> Iterator[Best]:
    for seat, run in enumerate(map(_gallop, _turns(match))):
        if run > 1:
            yield Best(seat, "Longest gallop", run, f"{run} cards in a row")


def _turns(match: Match[Leonardo]) -> list[list[Turn]]:
    """By seat."""
    turns: list[list[Turn]] = [[] for _ in match.players]
    for before, after in pairwise(match.states):
        if isinstance(after.last, Turn):
            turns[before.on_turn].append(after.last)
    return turns


def _gallop(turns: list[Turn]) -> int:
    return longest_run([bool(turn.play) for turn in turns])
