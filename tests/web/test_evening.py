"""A whole evening in Chromium, with the real app running and nobody at the laptop."""

from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from companion.decks.loading import load_deck
from companion.sources.photos import load_photo
from companion.storage.history import History
from companion.tui import phone_host
from companion.web import network
from devtools.driving.app import left_running
from devtools.driving.browser import BROWSER, NO_BROWSER, PATIENCE, button, take_photo
from devtools.driving.phone import event_photo, pick, press, type_names

pytestmark = pytest.mark.skipif(not BROWSER, reason=NO_BROWSER)
expect.set_options(timeout=PATIENCE * 1000)

PILE = Path(__file__).parents[2] / "samples" / "bonus-pile.jpg"
ANN, BEN = "Grandma Josephine", "Alexandria-Rose"
# The buttons' rest after each press is tested elsewhere, and would be most of this test's time. The page's
# timeouts are made longer, since a busy machine may take seconds over one press.
SHORT_RESTS = """
const wait = setTimeout;
window.setTimeout = (action, ms) => wait(action, ms < 1000 ? ms / 5 : ms < 5000 ? ms : 10 * ms);
"""


def photo_of(event, *entries, turn):
    card = {word: card for card in load_deck("horse-show") for word in (card.id, card.name)}
    return event_photo(card[event], [[card[name] for name in entry] for entry in entries], turn=turn)


def name_cards(phone, *cards):
    press(phone, "Name a card")
    for card in cards:
        pick(phone, "Cards", card)
    press(phone, "Play")


def tap_the_photo(phone, card):
    """Like a button, it takes no tap for a moment after a change. Playwright waits only for buttons."""
    expect(button(phone, "Mend a card")).to_be_enabled()
    phone.get_by_role("img", name=card).click()


def horse_show_by_photos(phone):
    status = phone.get_by_role("status")
    press(phone, "New game")
    type_names(phone, ANN, BEN)
    expect(phone.get_by_label("Cards", exact=True)).to_have_value("One photo: no stand")
    phone.get_by_label("Head start").check()
    press(phone, f"+ {BEN}: more")
    button(phone, "Start").click()
    expect(phone.get_by_text(f"{BEN} has a head start of 1 point")).to_be_visible()

    take_photo(phone, "Take a photo", photo_of("E01", ["Rocket"], ["Kazoo"], turn=0))
    expect(status).to_contain_text(f"{ANN} wins")
    take_photo(phone, "Take a photo", photo_of("E15", ["Zephyr"], ["Buttercup"], turn=140))
    press(phone, "Hunter")
    expect(phone.locator(".entry.won")).to_be_visible()

    tap_the_photo(phone, "Buttercup")
    press(phone, "Remove Buttercup")
    pick(phone, f"{BEN}'s cards", "Firefly")
    button(phone, "OK").click()
    expect(phone.locator(".entry").last).to_contain_text("Firefly")
    press(phone, "Undo")
    expect(phone.locator(".entry").last).to_contain_text("Buttercup")
    press(phone, "Redo", "More", "Correct an earlier event", "Event 1", "Remove Kazoo")
    pick(phone, f"{BEN}'s cards", "Snowflake")
    button(phone, "OK").click()

    press(phone, "More", "Leave the game", "Carry on")
    for _ in range(10):
        press(phone, "Give a ribbon", f"{BEN} won")
    expect(phone.locator(".placing.rank-1")).to_contain_text(BEN)
    press(phone, "Rematch")
    expect(phone.get_by_role("heading", name="Show 1 · Event 1")).to_be_visible()
    press(phone, "More", "Leave the game")


def moonlight_with_buzzers(phone, on_the_table):
    press(phone, "New game")
    pick(phone, "Game", "Moonlight's Game")
    phone.get_by_label("Stacks").fill("4")
    pick(phone, "Camera", "None: we name the cards")
    button(phone, "Start").click()
    press(on_the_table, "Buzzers")
    hearts = [card.name for card in load_deck("symbols") if card.symbol == "heart"]
    for flip in range(4):
        name_cards(phone, hearts[flip], hearts[flip + 4])
        expect(phone.get_by_text("Who tapped first?")).to_be_visible()
        button(on_the_table, ANN).click()
        expect(phone.locator(".entry.won")).to_contain_text(ANN)
    expect(on_the_table.get_by_role("status")).to_have_text(f"{ANN} wins the game!")
    press(phone, "Home")


def count_two_piles(phone):
    press(phone, "Count bonus piles")
    button(phone, "Start").click()
    take_photo(phone, f"Take a photo of {ANN}’s pile", load_photo(PILE))
    press(phone, "That is the whole pile")
    expect(phone.get_by_role("heading", name=f"{BEN}'s pile")).to_be_visible()
    press(phone, "More", "Add a card by its symbols", "3 ☾", "That is the whole pile", "Save as a game")
    expect(button(phone, "Save as a game")).to_be_hidden()
    press(phone, "Home")


def test_two_games_and_a_count_need_no_key_on_the_laptop(web, device, monkeypatch):
    url = web.phone_url()
    phone, second = (device(url, {"width": 390, "height": 664}, before=SHORT_RESTS) for _ in range(2))
    web.close()
    monkeypatch.setattr(network, "PHONE_PORTS", [urlsplit(url).port])
    monkeypatch.setattr(phone_host, "_PATIENCE_SECONDS", PATIENCE)
    with left_running(speed=5):  # Both pages were left open, and carry on by themselves.
        horse_show_by_photos(phone)
        moonlight_with_buzzers(phone, second)
        count_two_piles(phone)
        phone.get_by_role("link", name="Trophy room").click()
        expect(phone.locator("body")).to_contain_text(BEN)

    history = History.usual()
    finished = [history.load(game.id).match for game in history.listings() if game.status == "finished"]
    assert sorted(match.ending() for match in finished) == [f"{name} wins the game!" for name in (BEN, ANN, ANN)]
    [show] = [match for match in finished if match.state.key == "horse-show"]
    events = [show.state.write_move(line.move, show.players) for line in show.moves[:2]]
    assert [show.deck.get(event["entries"][BEN][0]).name for event in events] == ["Snowflake", "Firefly"]
    assert events[1]["choice"] == "hunter"
