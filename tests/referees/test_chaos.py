"""Whatever is laid, taken, typed or undone, a referee's record stays legal."""

from contextlib import suppress
from random import Random

import pytest

from companion import CompanionError, score_record
from companion.session.refereeing import playable
from tests.ideal_table import Game


def stir(table, chance, cards):
    seat, card = chance.randrange(len(table.referee.players)), chance.choice(cards)
    thing = chance.choice(table.things) if table.things else None
    match chance.choice(
        ["lay"] * 5 + ["take", "carry", "type", "answer"] * 3 + ["clear", "cover", "undo", "redo", "strike", "quit"]
    ):
        case "lay":
            where = chance.choice(["pile", "pile", "assist", "won"])
            table.lay(
                chance.choice([card] * 9 + [None]),
                chance.choice([seat] * 4 + [None]),
                where,
                at=(chance.choice([0, 0, 80]), 0),
                angle=chance.randrange(30),
            )
        case "take" if thing not in table.seats:
            table.take(thing)
        case "carry" if thing and thing not in table.seats and table.referee.mode != "keys":
            table.carry(thing, chance.choice([seat, None]), at=(chance.choice([0, 0, 30, 80]), 0))
        case "type":
            with suppress(CompanionError):
                table.type(chance.choice([card, card, f"{seat + 1}: {card}", f"{seat + 1}: {chance.randrange(3)}"]))
        case "answer" if table.referee.question:
            table.type(str(chance.randint(1, 3)))
        case "clear":
            table.clear()
        case "cover" if thing:
            thing.covered = not thing.covered
        case "undo":
            table.referee.undo()
        case "redo":
            table.referee.redo()
        case "strike" if table.match.moves and chance.random() < 0.2:
            table.match.strike(0)
            table.referee.log_changed()
        case "quit":
            record = table.record
            table.restart()
            assert len(table.record.get("missed", [])) == len(record.get("missed", []))
    if table.referee.mode != "keys":
        table.wait(chance.choice([0.1, 0.3, 1]))


@pytest.mark.parametrize("mode", ["table", "show", "keys"])
@pytest.mark.parametrize("game", ["horse-show", "moonlight", "leonardo"])
def test_the_record_stays_legal(game, mode, seeds=range(1, 2)):
    for seed in seeds:
        chance, table = Random(seed), Game(game, 2 + seed % 2, mode, stacks=4)
        cards = [card.id for card in playable(table.referee)]
        for _ in range(70):
            stir(table, chance, cards)
            assert all(map(str, table.heard))
            assert table.prompt or table.result["status"] == "finished"
            assert all(table.answers) if table.asked else not table.result.get("doubts") or waits(table)
            if not table.match.fault:
                rescored = score_record(table.record)
                assert all(rescored.get(key) == table.result.get(key) for key in ("status", "winners", "doubts"))


def waits(table):
    """A doubt is always being asked about, unless a correction or the last tap is awaited first."""
    return bool(table.match.fault or table.referee.last_call or table.referee.question)
