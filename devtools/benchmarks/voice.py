"""How soon speech starts, beside a caller that turns the screen's whole text into sound and then plays it.

Whole games are typed with the coach on, so that news often has to interrupt her. The time runs from the key that causes
an announcement until its first sound is handed to the speaker. Piper is measured as well if it is the chosen voice.
"""

import queue
import time
from contextlib import closing
from statistics import median

from companion.errors import CompanionError
from companion.games.horse_show.messages import EventOpened
from companion.session.commands import SetCoach, TypeLine
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.voice.caller import Caller
from companion.voice.speech import Speech
from companion.voice.voices import engine_starters
from devtools.simulation.typing_family import random_match, typed_lines

SECONDS_TO_DEAL = 60.0
"""Before the first card. A voice gets its openings ready meanwhile; in a quick run, it has a quarter of this."""
SECONDS_AFTER_NEWS = 2.0
SPOKEN = ("result", "question", "warning")
GAMES = {"horse-show": 12, "moonlight": 24, "leonardo": 14}
"""With how many moves of each are played."""


class Stopwatch:
    """Stands in for the speaker, and notes when each sentence starts."""

    def __init__(self):
        self.started = queue.Queue()

    def play(self, clip):
        self.started.put(time.perf_counter())

    def stop(self): ...

    def chime(self): ...

    def close(self): ...

    def first_start_after(self, moment):
        while (started := self.started.get()) < moment:
            pass
        return started


def news_in(session, updates):
    """The announcement of the last step that is spoken first, if any."""
    while (update := updates.get()).snapshot is not session.snapshot:
        pass
    spoken = (each for each in update.said if each.kind in SPOKEN or isinstance(each.announcement, EventOpened))
    return next(spoken, None)


def timed_news(start_engine, game, moves, seconds_to_deal):
    """Each announcement that is spoken, with the seconds until its sound began."""
    match, speaker, updates, timed = random_match(game, 3, seed=7), Stopwatch(), queue.Queue(), []
    session = GameSession.start(GameSetup(game, match.players, mode="keys"), saved=False)
    with closing(Caller(start_speech=lambda: Speech([start_engine], lambda: speaker))) as caller, closing(session):
        caller.follow(session)
        session.subscribe(updates.put)
        session.send(SetCoach(True))
        time.sleep(seconds_to_deal)
        for entry in match.moves[:moves]:
            for line in typed_lines(session.match.state, entry.move):
                began, before = time.perf_counter(), session.snapshot
                session.send(TypeLine(line))
                if session.snapshot is not before and (news := news_in(session, updates)):
                    timed.append((news, speaker.first_start_after(began) - began))
                    time.sleep(SECONDS_AFTER_NEWS)
    return timed


def whole_text_seconds(engine, text):
    began = time.perf_counter()
    engine.synthesize(text)
    return time.perf_counter() - began


def main(quick):
    shorter = 4 if quick else 1
    print("| Voice | Game | Announcements | Ours: median, slowest | Whole text first: median, slowest | Ratio |")
    print("|---|---|---|---|---|---|")
    for start_engine in engine_starters():
        try:
            with closing(start_engine()) as engine:
                engine.synthesize("Hello.")
                for game, moves in GAMES.items():
                    timed = timed_news(start_engine, game, moves // shorter, SECONDS_TO_DEAL / shorter)
                    ours = [seconds for _, seconds in timed]
                    peer = [whole_text_seconds(engine, news.text) for news, _ in timed]
                    figures = " | ".join(f"{median(each):.3f} s, {max(each):.3f} s" for each in (ours, peer))
                    ratio = median(ours) / median(peer)
                    print(f"| {engine.name} | {game} | {len(ours)} | {figures} | {ratio:.2f} |", flush=True)
        except CompanionError as error:
            print(error)
