"""How soon does the scoreboard show an announcement, and how old are a phone's frames on slow Wi-Fi?

A result is timed until its line is laid out; the line then stays hidden while the sums build up.

Run as `python -m devtools.benchmarks.scoreboard [--quick]`. It needs Chromium, and listens on loopback only.
"""

import os
import sys
import tempfile
import threading
import time
from contextlib import closing
from pathlib import Path
from random import Random

import cv2
import numpy as np

from companion.decks.loading import load_deck
from companion.session.commands import TypeLine
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.simulation.games.horse_show.playing import play_horse_show
from companion.sources.photos import load_photo
from companion.web.server import WebServer
from devtools.driving.browser import BROWSER, NO_BROWSER, FilmCamera, chromium, open_page, until

PLAYERS = ("Ann", "Ben", "Cleo", "Dev")
TV = {"width": 1920, "height": 1080}
UPLOAD_MEGABITS = (None, 4, 1, 0.5)
# A bare listener to the same events is the peer: it shows what delivery alone costs on this machine.
STOPWATCH = """() => {
  window.times = {bare: [], status: [], picture: []};
  new EventSource("events").onmessage = () => times.bare.push(Date.now());
  const onceDrawn = list => requestAnimationFrame(() => setTimeout(() => list.push(Date.now())));
  new MutationObserver(() => onceDrawn(times.status)).observe(byId("latest"), {childList: true});
  document.addEventListener("load", () => onceDrawn(times.picture), true);
}"""


def main(quick: bool = False) -> None:
    if not BROWSER:
        print(NO_BROWSER)
        return
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"COMPANION_HOME": folder, "COMPANION_LISTEN": "127.0.0.1"}
        announcement_delays(3 if quick else 12)
        frame_ages(Path(folder), 4 if quick else 12)


def announcement_delays(events: int) -> None:
    truth = play_horse_show(load_deck("horse-show"), PLAYERS, Random(5))
    session = GameSession.start(GameSetup("horse-show", PLAYERS, mode="keys"), saved=False)
    delays = {"bare": [], "status": [], "picture": []}
    with WebServer() as web, closing(session), chromium() as browser:
        web.follow(session)
        page = open_page(browser.new_context(viewport=TV), web.scoreboard_url())
        page.evaluate(STOPWATCH)
        page.wait_for_timeout(3000)
        for verdict in truth.state.verdicts[:events]:
            cards = {each.entry.seat: ", ".join(card.id for card in each.entry.cards) for each in verdict.sums}
            choice = [] if verdict.event.type else [f"choose-{verdict.type}"]
            for line in (verdict.event.id, *choice, *(f"{p}: {cards.get(s, 'pass')}" for s, p in enumerate(PLAYERS))):
                sent = time.time() * 1000
                session.send(TypeLine(line))
                # The next event opens while the last one's confetti is still falling.
                page.wait_for_timeout(3000 if session.snapshot.details.phase == "judged" else 1000)
                for kind, times in page.evaluate("times").items():
                    delays[kind] += [each - sent for each in times if each >= sent][:1]
    print("| From a move until | Moves | Median ms | 95th percentile | Slowest |\n|---|---|---|---|---|")
    for kind, label in (
        ("status", "the scoreboard has drawn the announcement"),
        ("picture", "it has drawn a new card's picture"),
        ("bare", "a bare listener in the same page has the event"),
    ):
        figures = " | ".join(f"{each:.0f}" for each in np.percentile(delays[kind], (50, 95, 100)))
        print(f"| {label} | {len(delays[kind])} | {figures} |")


def frame_ages(folder: Path, seconds: float) -> None:
    """Each picture bears the time at which it was put before the camera, as a row of black and white squares."""
    camera = FilmCamera(folder / "camera.y4m", (1920, 1080))
    table = cv2.resize(load_photo(Path(__file__).parents[2] / "samples" / "event.jpg"), (1920, 1080))
    print("\n| Upload | Frames a second | Their age in the first half, s | In the second half |\n|---|---|---|---|")
    with WebServer() as web, chromium(camera) as browser:
        page = open_page(browser.new_context(permissions=["camera"]), web.phone_url())
        page.click("#start")
        until(lambda: web.phone.sending)
        network = page.context.new_cdp_session(page)
        network.send("Network.enable")
        for megabits in UPLOAD_MEGABITS:
            limit = {"uploadThroughput": megabits * 125_000 if megabits else -1, "downloadThroughput": -1}
            network.send("Network.emulateNetworkConditions", {"offline": False, "latency": 20, **limit})
            ages = _ages(web.camera(), camera, table, seconds)
            halves = " | ".join(f"{np.median(half):.1f}" for half in np.array_split(ages, 2))
            print(f"| {f'{megabits} Mbit/s' if megabits else 'unlimited'} | {len(ages) / seconds:.1f} | {halves} |")


def _ages(source, camera, table, seconds):
    bits, side, settling, ages = 2 ** np.arange(20), 40, 3, []

    def tenths():
        return int(time.monotonic() * 10) % 2**20

    def read():
        for timed in source.frames(5):
            if timed.frame is not None and timed.time > settling:
                stamp = bits[timed.frame[side // 2, side // 2 : 20 * side : side, 1] > 128].sum()
                ages.append((tenths() - stamp) / 10)

    threading.Thread(target=read).start()
    with closing(source):
        end = time.monotonic() + settling + seconds
        while time.monotonic() < end:
            table[:side, : 20 * side] = np.repeat(255 * (bits & tenths() > 0), side)[:, None]
            camera.show(table)
            time.sleep(0.1)
    return ages


if __name__ == "__main__":
    main("--quick" in sys.argv)
