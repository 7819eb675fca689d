"""Both pages in real Chromium, with a film as the phone's camera."""

import json
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from companion.decks.loading import load_deck
from companion.session.commands import GiveRibbon, Reveal, TypeLine, Undo
from companion.session.count_session import CountSession
from companion.session.dialogs import Choice, Menu
from companion.session.snapshot import ShownDoubt
from companion.sources.opening import open_source
from companion.web import broadcast, network
from companion.web.server import WebServer
from devtools.driving.browser import (
    BROWSER,
    NO_BROWSER,
    PATIENCE,
    button,
    table_picture,
    take_photo,
    until,
)
from devtools.simulation import bordered
from devtools.simulation.bought import pip_face
from tests.web.devices import request, state_at

pytestmark = pytest.mark.skipif(not BROWSER, reason=NO_BROWSER)
expect.set_options(timeout=PATIENCE * 1000)

SAMPLES = Path(__file__).parents[2] / "samples"
PHONE, TV = {"width": 320, "height": 480}, {"width": 640, "height": 360}
LOCK = """hidden => {
  Object.defineProperty(document, "hidden", {value: hidden, configurable: true});
  document.dispatchEvent(new Event("visibilitychange"));
}"""
DOUBLE_TAP = """async label => {
  const button = [...document.querySelectorAll("button")].find(button => button.textContent.startsWith(label));
  const box = button.getBoundingClientRect();
  const tap = () => document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).click();
  tap();
  await new Promise(done => setTimeout(done, 300));
  tap();
}"""
# A phone that offers its wide lens first, asks before it opens one, and blocks cookies.
THREE_LENSES = """
  const names = {front: "camera2 1, facing front", wide: "camera2 2, facing back", main: "camera2 0, facing back"};
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  const allowed = new Promise(done => (window.allow = done));
  window.opened = [];
  navigator.mediaDevices.enumerateDevices = async () =>
    Object.entries(names).map(([deviceId, label]) => ({kind: "videoinput", deviceId, label}));
  navigator.mediaDevices.getUserMedia = async ({video}) => {
    await allowed;
    const stream = await open({video: true}), deviceId = video.deviceId ? video.deviceId.exact : "wide";
    stream.getVideoTracks()[0].getSettings = () => ({deviceId});
    opened.push(deviceId);
    return stream;
  };
  for (const name of ["sessionStorage", "localStorage"])
    Object.defineProperty(window, name, {get() { throw new DOMException("Denied", "SecurityError"); }});
"""
ONE_WAKE_LOCK = """
  navigator.wakeLock.request = async () => {
    if (window.lock) throw new DOMException("Low battery", "NotAllowedError");
    return (window.lock = new EventTarget());
  };
"""
TRACK = "document.querySelector('video').srcObject.getVideoTracks()[0]"
NOTE_TOTALS = """() => {
  window.totals = [];
  new MutationObserver(changes => changes.forEach(change => {
    if (change.target.matches(".total")) totals.push(...[...change.addedNodes].map(node => node.textContent));
  })).observe(document.querySelector(".stall"), {childList: true, subtree: true});
}"""


def type_in(session, *lines):
    for line in lines:
        session.send(TypeLine(line))


def test_a_whole_show_through_a_phone_that_keeps_going_away(web, play, device, camera):
    truth = json.loads((SAMPLES / "first-show.result.json").read_text())
    film = (timed.frame for timed in open_source(str(SAMPLES / "first-show.mp4")).frames(5))
    session, seen = play(players=truth["record"]["players"], mode="table", source="phone"), []
    session.watch_frames(lambda observation: observation.view and seen.append(observation.time))
    session.follow(web.camera())

    def play_until(condition):
        """The film moves on only as its frames are read, and the table rests while the phone is away."""
        for frame in film:
            camera.show(frame)
            until(lambda before=len(seen): len(seen) > before)  # noqa: B008
            if condition(session.snapshot):
                return

    def goes_away_and_comes_back(leave, come_back, cause):
        leave()
        expect(tv.get_by_role("alert")).to_contain_text(cause)
        come_back()
        expect(tv.get_by_role("alert")).to_be_hidden()

    def has_opened(event):
        """Any later, and the film would stand still with cards in mid-air."""
        return lambda now: now.details.number == event and now.details.event and now.details.phase != "judged"

    camera.show(next(film))
    tv, phone = device(web.scoreboard_url(), TV), device(web.phone_url(), PHONE)
    button(phone, "Start camera").click()
    expect(phone.get_by_role("listitem")).to_have_text([f"✓ {player}" for player in session.match.players])
    assert web.phone.newest.shape[1::-1] == camera.size

    play_until(has_opened(1))
    wifi = phone.context.set_offline
    goes_away_and_comes_back(lambda: wifi(True), lambda: wifi(False), "stopped sending")
    play_until(has_opened(2))
    goes_away_and_comes_back(lambda: phone.evaluate(LOCK, True), lambda: phone.evaluate(LOCK, False), "locked")
    play_until(has_opened(3))
    phone.reload()
    play_until(lambda _: session.result()["record"] == truth["record"])
    assert session.result()["record"] == truth["record"]

    for _ in ("as it happened", "after a reload"):
        last = truth["events"][-1]
        expect(tv.get_by_role("status")).to_have_text(session.snapshot.latest)
        expect(tv.locator(".stall .total")).to_have_text([str(total) for total in last["totals"].values()])
        expect(tv.locator(".stall.wins h2")).to_have_text(last["winner"])
        expect(tv.locator(".lane .rider")).to_have_text(sorted(truth["ribbons"], key=lambda p: -truth["ribbons"][p]))
        until(lambda: tv.evaluate("[...document.images].every(image => image.naturalWidth > 0)"))
        assert tv.locator(".horse img").count() == 3
        tv.reload()


def test_a_refused_camera_a_second_phone_and_a_photo(web, device, tmp_path):
    photos = []
    web.camera()
    refusing = device(web.phone_url(), PHONE, permissions=())
    button(refusing, "Start camera").click()
    expect(refusing.get_by_role("alert")).to_contain_text("Allow Camera")
    until(lambda: "Allow Camera" in web.phone.trouble)

    web.phone.clock = lambda: 0  # However busy the machine is, the first phone never counts as gone.
    first, second = refusing, device(web.phone_url(), PHONE)
    first.context.grant_permissions(["camera"])
    button(first, "Start camera").click()
    until(lambda: web.phone.sending)
    button(second, "Start camera").click()
    expect(second.get_by_role("alert")).to_contain_text("Another phone is the camera")
    assert web.phone.trouble == ""
    button(second, "Take over with this phone").click()
    expect(first.get_by_role("alert")).to_contain_text("Another phone is the camera")

    web.offer(Menu("Teaching", [Choice("Take a photo", on_photo=photos.append)]))
    take_photo(second, "Take a photo", table_picture(size=(3000, 2000)))
    until(lambda: photos)
    assert [each.shape for each in photos] == [(2000, 3000, 3)]


def test_the_remote_and_every_scene_with_names_that_look_like_markup(web, play, device):
    ann, ben = "<img src=x onerror=alert(1)>", "</h2>&amp;"
    session = play(players=(ann, ben))
    tv, remote = device(web.scoreboard_url(), TV), device(web.phone_url(), PHONE)
    remote.get_by_role("link", name="Scoreboard").click()

    def shows(*texts):
        for text in texts:
            expect(tv.locator("main")).to_contain_text(text)
        assert tv.locator("img[src=x], button").count() == 0
        assert tv.evaluate("document.querySelector('footer').getBoundingClientRect().bottom <= innerHeight + 1")

    type_in(session, "E15")
    button(remote, session.snapshot.question.answers[1]).click()
    shows("hunter", ann, ben)
    tv.evaluate(NOTE_TOTALS)
    type_in(session, "H09, A04", "H10")  # 6 for a hunter, 3 for the boots and 1 for a mare
    session.send(Reveal())
    until(lambda: tv.evaluate("totals.slice(-3)") == ["6", "9", "10"])
    session.send(Undo())
    button(remote, "Give a ribbon").click()
    button(remote, f"{ben} won").click()
    expect(tv.locator(".stall.wins h2")).to_have_text(ben)
    remote.get_by_role("button", name="Undo").click()
    expect(tv.locator(".stall.wins")).to_have_count(0)

    session.follow(None, speed=20)
    for seat in [1] * 7 + [0] * 5:
        session.send(GiveRibbon(seat))
    expect(tv.locator(".podium h2")).to_have_text([ben, ann])
    shows(*(placing.award_reason for placing in session.snapshot.ceremony.placings))

    symbols = load_deck("symbols")
    card, other = symbols.cards[0], symbols.cards[-1]
    type_in(play("moonlight", (ann, ben)), card.id, other.id)
    shows(card.symbols, other.symbols)
    type_in(play("leonardo", (ann, ben)), card.id)
    shows(f"{ben}’s turn", card.symbols)
    type_in(play("bella", (ann,)), card.id)
    shows(card.message)
    with closing(CountSession(symbols)) as count:
        web.follow(count)
        type_in(count, card.id, other.id)
        shows(f"{card.count + other.count} symbols on 2 cards")


def test_a_double_tap_is_one_action_and_moves_no_button(web, play, device):
    session = play()
    session.send(GiveRibbon(1))
    remote = device(f"{web.phone_url()}/remote", PHONE)
    undo = remote.get_by_role("button", name="Undo")

    def double_tap(label, then="Undo"):
        expect(remote.get_by_role("button", name=label)).to_be_enabled()
        remote.evaluate(DOUBLE_TAP, label)
        expect(remote.get_by_role("button", name=then)).to_be_enabled()

    double_tap("Give a ribbon", then="Ann won")
    assert session.match.state.ribbons == (0, 1)
    double_tap("Ann won")
    place = undo.bounding_box()
    assert session.match.state.ribbons == (1, 1)
    double_tap("Undo")
    assert session.match.state.ribbons == (0, 1)
    assert undo.bounding_box() == place

    leonardo = play("leonardo")
    type_in(leonardo, leonardo.deck.cards[0].id)
    double_tap("Draw")
    assert len(leonardo.match.moves) == 2


def test_a_tap_that_a_busy_phone_hands_over_late_counts_from_when_it_was_made(web, play, device):
    session, phone = play(), device(web.phone_url(), PHONE)
    expect(button(phone, "Give a ribbon")).to_be_enabled()
    made_at = time.time()
    button(phone, "Give a ribbon").click()
    expect(button(phone, "Ben won")).to_be_enabled()
    box, browser = button(phone, "Ben won").bounding_box(), phone.context.new_cdp_session(phone)
    tap = {"x": box["x"] + 20, "y": box["y"] + 20, "button": "left", "clickCount": 1, "timestamp": made_at}
    for kind in "mousePressed", "mouseReleased":
        browser.send("Input.dispatchMouseEvent", tap | {"type": kind})
    button(phone, "Ann won").click()
    until(lambda: session.match.moves)
    assert session.match.state.ribbons == (1, 0)


def test_a_press_that_hangs_says_so_and_gives_its_button_back(web, play, device):
    play().send(GiveRibbon(0))
    phone = device(web.phone_url(), PHONE)
    phone.route("**/command", lambda _: None)
    phone.get_by_role("button", name="Undo").click()
    expect(phone.get_by_text("The laptop did not answer")).to_be_visible()
    expect(phone.get_by_role("button", name="Undo")).to_be_enabled()


def test_every_answer_is_in_view_on_a_phone_that_lies_sideways(web, play, device):
    players = ("Grandma Josephine", "Alexandria-Rose", "Christopher Robin", "Charlotte Elizabeth")
    type_in(play(players=players), "E15")
    web.camera()
    for path in ("/remote", ""):
        page = device(web.phone_url() + path, {"width": 667, "height": 331})
        if not path:
            button(page, "Start camera").click()
        expect(button(page, "Equitation")).to_be_in_viewport(ratio=1)
        button(page, "Give a ribbon").click()
        for player in players:
            expect(button(page, f"{player} won")).to_be_in_viewport(ratio=1)


def test_a_guess_is_shown_as_a_guess_until_it_is_settled(web, play, device, monkeypatch):
    session, doubts = play(), [ShownDoubt(1, "Ben's ribbon for event 2 is a guess.")]
    describe = session._describe
    monkeypatch.setattr(session, "_describe", lambda: replace(describe(), doubts=tuple(doubts)))
    session.send(GiveRibbon(0))
    session.send(GiveRibbon(1))
    tv = device(web.scoreboard_url(), TV)
    expect(tv.get_by_text(doubts[0].text)).to_be_visible()
    expect(tv.locator("#progress .rosette")).to_have_text(["A", "?"])
    expect(tv.locator(".score")).to_have_text(["1 ribbon", "1? ribbon"])
    expect(tv.get_by_text("The winner!")).to_have_count(0)

    doubts.clear()
    session.follow(None)
    expect(tv.locator("#progress .rosette")).to_have_text(["A", "B"])
    expect(tv.locator("body")).not_to_contain_text("guess")


def test_no_line_names_the_winner_while_the_sums_build_up(web, play, device):
    session, tv = play(), device(web.scoreboard_url(), TV)
    type_in(session, "E01", "H07")
    expect(tv.locator(".horse img")).to_have_count(1)
    tv.clock.pause_at(time.time() + PATIENCE)
    type_in(session, "H24")
    session.send(Reveal())
    expect(tv.get_by_role("status")).to_contain_text("Ann wins")
    expect(tv.get_by_role("status")).to_have_css("opacity", "0")
    expect(tv.locator(".score b")).to_have_text(["0", "0"])
    tv.clock.resume()
    expect(tv.get_by_role("status")).to_have_css("opacity", "1")
    expect(tv.locator(".score b")).to_have_text(["1", "0"])


def test_the_pages_say_that_play_has_stopped_and_what_to_do(web, play, device, monkeypatch):
    session = play()
    session.send(GiveRibbon(0))
    tv, remote = device(web.scoreboard_url(), TV), device(f"{web.phone_url()}/remote", PHONE)
    web.follow(None)
    expect(tv.get_by_role("alert")).to_contain_text("Play has stopped")
    web.follow(session)
    expect(tv.get_by_role("alert")).to_be_hidden()

    with monkeypatch.context() as frozen:
        frozen.setattr(broadcast, "_HEARTBEAT_SECONDS", PATIENCE)
        tv.clock.install()
        tv.reload()
        expect(tv.get_by_role("status")).to_contain_text("Ann")
        tv.clock.pause_at(time.time() + PATIENCE)
        expect(tv.get_by_role("alert")).to_contain_text("the laptop does not answer")
        tv.clock.resume()

    monkeypatch.setattr(network, "PHONE_PORTS", [urlsplit(web.phone_url()).port])
    monkeypatch.setattr(network, "SCOREBOARD_PORTS", [urlsplit(web.scoreboard_url()).port])
    web.close()
    expect(remote.get_by_role("alert")).to_contain_text("does not answer")
    expect(remote.get_by_role("button", disabled=False)).to_have_count(0)
    with WebServer() as restarted:
        restarted.follow(session)
        restarted.serve_paired()
        expect(remote.get_by_role("button", name="Undo")).to_be_enabled()
        expect(tv.get_by_role("alert")).to_be_hidden()
        restarted.forget("phone")
        restarted.phone_url()
        expect(remote.get_by_role("alert")).to_contain_text("new code")
        remote.reload()
        expect(remote.locator("body")).to_contain_text("an old one")


def test_the_pages_keep_their_screens_lit_or_say_that_they_cannot(web, device):
    tv = device(web.scoreboard_url(), TV)
    tv.keyboard.press("Enter")
    until(
        lambda: tv.locator("video").evaluate(
            "film => film.currentTime > 0 && !(film.paused || film.muted || film.loop)"
        )
    )
    expect(tv.get_by_text("To keep this screen awake")).to_be_hidden()
    tv.locator("video").evaluate("film => film.currentTime = 6")
    until(lambda: tv.locator("video").evaluate("film => film.currentTime < 5 && !film.paused"))

    web.camera()
    phone = device(web.phone_url(), PHONE, before=ONE_WAKE_LOCK)
    button(phone, "Start camera").click()
    phone.evaluate("lock.dispatchEvent(new Event('release'))")
    expect(phone.get_by_text("The screen may lock")).to_be_visible()


def test_the_phone_finds_its_main_lens_keeps_a_chosen_one_and_reports_its_camera(web, play, device, camera):
    camera.show(table_picture())
    play(mode="table", source="phone").follow(web.camera())
    tv, phone = device(web.scoreboard_url(), TV), device(web.phone_url(), PHONE, before=THREE_LENSES)

    def both_say(words):
        expect(phone.get_by_role("alert")).to_contain_text(words)
        expect(tv.get_by_role("alert")).to_contain_text(words)

    button(phone, "Start camera").click()
    both_say("tap Allow")
    phone.evaluate("allow()")
    expect(phone.get_by_label("Lens")).to_have_value("main")
    phone.get_by_label("Lens").select_option("wide")
    until(lambda: phone.evaluate("opened") == ["wide", "main", "wide"])
    phone.get_by_label("Lens").select_option("front")
    until(lambda: phone.evaluate(f"{TRACK}.getSettings().deviceId") == "front")

    phone.evaluate(LOCK, True)
    expect(tv.get_by_role("alert")).to_contain_text("locked")
    phone.evaluate(LOCK, False)
    expect(tv.get_by_role("alert")).to_be_hidden()
    assert phone.evaluate("opened.length") == 4  # Opening it again is what makes an iPhone ask.
    phone.evaluate(f"Object.defineProperty({TRACK}, 'muted', {{value: true}})")
    both_say("A call")
    phone.evaluate(f"{TRACK}.stop()")
    until(lambda: phone.evaluate("opened.slice(4)") == ["front"])

    camera.show(np.zeros((180, 320, 3), np.uint8))
    both_say("black or blank picture")
    camera.show(table_picture())
    button(phone, "Stop").click()
    both_say("Press Start camera")


def test_two_piles_are_photographed_and_settled_and_the_winner_crowned(web, device):
    def photo(cards, *others):
        return bordered.photograph([*(bordered.face_of(*pair) for pair in cards), *others])[0]

    cards = bordered.collection(3)
    with closing(CountSession(load_deck("symbols"), ["Ann", "Ben"])) as count:
        web.follow(count)
        phone = device(web.phone_url(), {"width": 360, "height": 640})
        take_photo(phone, "Take a photo of Ann’s pile", photo(cards[:1], pip_face(3)))
        expect(phone.get_by_role("img", name=f"The pile: {cards[0][0].count}, ?")).to_be_visible()
        expect(phone.get_by_role("img", name="The card that was not read")).to_be_visible()
        url = state_at(web.phone_url())["dialog"]["pictures"][0]["url"]
        assert [request(f"{page}/{url}").status for page in (web.phone_url(), web.scoreboard_url())] == [200, 404]
        button(phone, "4 Ʊ").click()
        phone.get_by_role("button", name="That is the whole pile").click()
        take_photo(phone, "Take a photo of Ben’s pile", photo(cards[1:2]))
        phone.get_by_role("button", name="That is the whole pile").click()
        expect(phone.get_by_role("status")).to_contain_text("Ann wins")
        symbols = [pile["symbols"] for pile in count.result()["piles"].values()]
        assert symbols == [cards[0][0].count + 4, cards[1][0].count]
