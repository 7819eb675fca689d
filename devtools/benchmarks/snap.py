"""How soon after a phone's full-size photo arrives is its result announced?

It runs the real command, and sends it a simulated 12-megapixel photo of each event, each from another side. A photo is
timed from the start of its upload over loopback to the answer, which comes once the result has been announced.

Run as `python -m devtools.benchmarks.snap [--quick]`. It listens on loopback only.
"""

import json
import os
import ssl
import subprocess
import sys
import tempfile
import time
from random import Random
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

import cv2
import numpy as np
import psutil

from companion.core.cards import PASS, TABLE_CARDS, ChoiceCard
from companion.core.records import write_record
from companion.decks.loading import load_deck
from companion.simulation.games.horse_show.playing import play_horse_show
from devtools.driving.phone import event_photo

PLAYERS = ("Ann", "Ben", "Cleo", "Dev")
PHOTO_SIZE = (4032, 3024)
DEALING_SECONDS = 15
"""From the start of the program to the first photo. A family takes longer."""


def main(quick: bool = False) -> None:
    print("| Players | Photos | Right | MB a photo | Median s | Slowest s | Median CPU s | Most CPU s |")
    print("|---|---|---|---|---|---|---|---|")
    for players in (3,) if quick else (2, 3, 4):
        truth = play_horse_show(load_deck("horse-show"), PLAYERS[:players], Random(100 + players))
        photos = [photo_of(verdict, players, Random(n)) for n, verdict in enumerate(truth.state.verdicts[:12])]
        record, (wall, cpu) = play(PLAYERS[:players], photos)
        right = sum(ours == true for ours, true in zip(record["events"], write_record(truth)["events"], strict=False))
        figures = np.mean([len(photo) for photo in photos]) / 1e6, np.median(wall), max(wall), np.median(cpu), max(cpu)
        print(f"| {players} | {len(photos)} | {right} | " + " | ".join(f"{x:.2f}" for x in figures) + " |", flush=True)


def photo_of(verdict, players, chance):
    entered = {own.entry.seat: list(own.entry.cards) for own in verdict.sums}
    entries = [entered.get(seat, [PASS]) for seat in range(players)]
    if not verdict.event.type:
        entries[0] += [card for card in TABLE_CARDS if isinstance(card, ChoiceCard) and card.type == verdict.type]
    photo = event_photo(verdict.event, entries, PHOTO_SIZE, turn=chance.uniform(0, 360), tilt=chance.uniform(0, 25))
    return cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()


def play(players, photos):
    """Gives the game's record, and the seconds and the processor's seconds that each photo took."""
    past_the_warning = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    past_the_warning.check_hostname, past_the_warning.verify_mode = False, ssl.CERT_NONE
    phone, times = build_opener(ProxyHandler({}), HTTPSHandler(context=past_the_warning)), []
    command = [sys.executable, "-m", "companion", "play", "horse-show", "--players", ",".join(players)]
    with tempfile.TemporaryDirectory() as home:
        settings = os.environ | {"COMPANION_HOME": home, "COMPANION_LISTEN": "127.0.0.1"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with psutil.Popen([*command, "--mode", "snap", "--json"], env=settings, **pipes) as game:
            try:
                url = game.stderr.readline().split()[1]
                time.sleep(DEALING_SECONDS)
                for photo in photos:
                    began, used = time.monotonic(), sum(game.cpu_times()[:2])
                    phone.open(Request(f"{url}/photo", photo, {"Content-Type": "image/jpeg"})).close()
                    times.append((time.monotonic() - began, sum(game.cpu_times()[:2]) - used))
                    time.sleep(1)
            finally:
                game.terminate()
            return json.loads(game.stdout.read())["record"], zip(*times, strict=True)


if __name__ == "__main__":
    main("--quick" in sys.argv)
