"""A voice and a speaker that need no sound card, and remember what they were given."""

import io
import threading
import wave

import numpy as np

from companion.errors import CompanionError
from companion.voice.speaker import SAMPLE_RATE

PATIENCE_SECONDS = 30


def wav_of(samples):
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        wav.writeframes(np.asarray(samples, np.int16).tobytes())
    return file.getvalue()


class Room:
    """Both the engine and the speaker. Each clip's level is its sentence's number, so the room knows what it hears."""

    name = "The stand-in"

    def __init__(self, long=(), failures=0):
        """The `long` sentences last a minute, and the others no time at all. The first tries are `failures`."""
        self.made, self.heard, self.chimes, self.stops, self.closed = [], [], 0, 0, 0
        self._long, self.failures, self._changed = long, failures, threading.Condition()

    def synthesize(self, sentence):
        if self.failures:
            self.failures -= 1
            raise CompanionError("The stand-in does not speak.")
        with self._changed:
            self.made.append(sentence)
            self._changed.notify_all()
        return wav_of(np.full(60 * SAMPLE_RATE if sentence in self._long else 10, 1000 + len(self.made) - 1))

    def play(self, clip):
        with self._changed:
            self.heard.append(self.made[int(np.median(clip)) - 1000])
            self._changed.notify_all()

    def stop(self):
        self.stops += 1

    def chime(self):
        with self._changed:
            self.chimes += 1
            self._changed.notify_all()

    def close(self):
        self.closed += 1

    def wait_until(self, condition):
        with self._changed:
            assert self._changed.wait_for(condition, PATIENCE_SECONDS), self.heard

    def wait_to_hear(self, sentence):
        self.wait_until(lambda: sentence in self.heard)
