"""A family that types a real session's cards, and listens to the caller without any sound being made."""

import queue

from companion.session.commands import Answer, Reveal, SetCoach, TypeLine
from companion.session.game_session import GameSession
from companion.session.game_setup import GameSetup
from companion.voice.script import Script
from companion.voice.speech_queue import SpeechQueue
from devtools.simulation.typing_family import NAMES, typed_lines
from tests.voice.stand_ins import PATIENCE_SECONDS


class Family:
    def __init__(self, game, players=2, mode="keys", *, coach=True, deck=None, session=None):
        self.session = session or GameSession.start(GameSetup(game, NAMES[:players], mode=mode), deck, saved=False)
        self.script, self.queue = Script(self.session.snapshot, self.session.deck), SpeechQueue()
        self.said, self.chimes = [], 0
        self._updates, self._latest = queue.Queue(), None
        self.session.subscribe(self._updates.put)
        self.catch_up() if coach is None else self.send(SetCoach(coach))

    def send(self, command):
        """Returns what the coach says in reply."""
        self.session.send(command)
        return self.catch_up()

    def catch_up(self):
        before = len(self.said)
        while self._latest is not self.session.snapshot:
            update = self._updates.get(timeout=PATIENCE_SECONDS)
            self._latest, passage = update.snapshot, self.script.passage_for(update)
            self.queue.update(passage.utterances, passage.moments)
            self.said += update.said
            self.chimes += passage.chime
        return " ".join(each.text for each in self.said[before:] if each.kind == "coach")

    def type(self, *lines):
        """Nobody has a last assist, so Enter ends the wait for one."""
        tips = [self.send(TypeLine(line)) for line in lines]
        if getattr(self.session.snapshot.details, "phase", "") == "conferring":
            tips.append(self.send(Reveal()))
        return " ".join(filter(None, tips))

    def play(self, move):
        tips = self.type(*typed_lines(self.session.match.state, move))
        if (question := self.session.snapshot.question) and question.holds_play:
            self.send(Answer(question.id, 1))
        return tips

    def listen(self):
        """Everything that is waiting to be spoken."""
        heard = " ".join(each.text for each in self.queue.waiting if each.text)
        self.queue.clear()
        return heard
