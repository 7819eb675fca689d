"""The camera reads cards that are still in somebody's hand. Nothing that a screen or the voice is given names one."""

import json
import re

import pytest

from companion.core.cards import Event
from companion.core.records import write_record
from companion.session.commands import SetCoach
from companion.session.trace_file import TraceFile
from companion.simulation.faces import printed
from companion.voice.script import Script
from devtools.driving.app import write_ideal_trace
from devtools.driving.browser import until
from devtools.simulation.families import family_game
from devtools.simulation.photos import Camera
from devtools.simulation.things import Laid
from tests.web.devices import jpeg, request, state_at


def words_for(cards):
    return {word for card in cards for word in (card.id, card.name)}


def found_in(received, words):
    text = "\n".join(received)
    return {word for word in words if re.search(rf"\b{re.escape(word)}\b", text)}


def watch(web, session, trace):
    """Gives the cards that the camera read, and all that was sent to the terminal, the voice and the two pages."""
    updates, read, received, revision = [], set(), [], None
    script = Script(session.snapshot, session.deck)
    session.subscribe(updates.append, essential=True)
    session.send(SetCoach(True))
    for observation in session.read(TraceFile(trace)):
        read |= {sighting.card for sighting in observation.view.sightings if sighting.card in session.deck}
        if session.snapshot.revision != revision:
            revision = session.snapshot.revision
            for url in (web.scoreboard_url(), web.phone_url()):
                received.append(json.dumps(state_at(url, lambda state, now=revision: state["revision"] == now)))
    session.close()
    for update in updates:
        received += [json.dumps(update.snapshot.to_json()), *(said.text for said in update.said)]
        received += [utterance.text for utterance in script.passage_for(update).utterances]
    return read, received


@pytest.mark.parametrize(
    ("game", "habit"),
    [
        ("horse-show", "fans"),
        ("horse-show", "open-hand"),
        ("moonlight", "face-up-stacks"),
        ("leonardo", "fans"),
        ("leonardo", "open-hand"),
    ],
)
def test_only_played_cards_reach_a_screen(web, play, tmp_path, game, habit):
    filmed = family_game(game, 1, (habit, "restless-arm"), moves=2, players=2, stack=6)
    session = play(game, mode="table", stacks="6")
    read, received = watch(web, session, write_ideal_trace(filmed.match, filmed.film, tmp_path / "game.jsonl"))

    record = json.dumps(write_record(filmed.match))
    played = {card for card in session.deck if f'"{card.id}"' in record}
    # An event card lies open for all to read, with the names of the horses that it favours.
    on_events = {modifier.word for card in played if isinstance(card, Event) for modifier in card.modifiers}
    assert read - played, "the camera must have seen a secret"
    assert found_in(received, words_for(read - played) - on_events) == set()
    assert found_in(received, words_for(played)) == words_for(played)


@pytest.mark.parametrize("game", ["horse-show", "moonlight", "leonardo", "bella"])
def test_the_phone_is_sent_outlines_with_no_names(web, play, game):
    session = play(game, ("Ann",) if game == "bella" else ("Ann", "Ben"), mode="table")
    cards = session.deck.cards[3:5]
    laid = [Laid(printed(card), x, 0) for card, x in zip(cards, (-60, 60), strict=True)]
    camera, replies = Camera((640, 360), 400), []
    session.follow(web.camera())

    def both_are_outlined():
        replies.append(request(f"{web.phone_url()}/frame", jpeg(camera.photograph(laid, len(replies)))))
        aim = replies[-1].status == 200 and replies[-1].json["aim"]
        return aim and sum(outline["read"] for outline in aim["outlines"]) == len(cards)

    until(both_are_outlined)
    assert found_in([reply.text for reply in replies], words_for(cards)) == set()
