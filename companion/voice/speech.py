"""Speaks a queue of sentences in the background: one thread makes the sound, and another plays it."""

import threading
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import closing, suppress

from companion import files
from companion.errors import CompanionError
from companion.voice.engines import Engine
from companion.voice.speaker import SAMPLE_RATE, Clip, Speaker, clip_from_wav
from companion.voice.speech_queue import SpeechQueue, Utterance

GAP_SECONDS = 0.3
"""Between two sentences."""
RETRY_SECONDS = 3.0
"""Between two looks for a speaker that is not there."""
_CLOSING_SECONDS = 2.0


class Speech:
    """No method waits for a voice or the speaker, or fails when there is none."""

    def __init__(self, engines: Sequence[Callable[[], Engine]], open_speaker: Callable[[], Speaker] = Speaker) -> None:
        """Each of `engines` starts a voice. When one fails, and again once restarted, the next takes over."""
        self._engines = engines
        self._changed = threading.Condition()
        self._queue = SpeechQueue()
        self._clips: dict[str, Clip] = {}
        self._prepared = ["Hello."]  # The first sentence loads the voice, so have that done before a game begins.
        self._unprepared: set[str] = set()  # No voice could make these, so they wait until they are needed.
        self._speaker: Speaker | None = None
        self._engine: Engine | None = None
        self._closed = False
        self._player = threading.Thread(target=self._play, args=(open_speaker,), name="speaker", daemon=True)
        self._player.start()

    def update(self, new: Sequence[Utterance], moments: Collection[Hashable]) -> None:
        with self._changed:
            self._queue.update(new, moments)
            self._changed.notify_all()

    def prepare(self, sentences: Sequence[str]) -> None:
        """Have these made in quiet moments, so that they start at once even with a slow voice."""
        with self._changed:
            self._prepared = list(sentences)
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._queue.clear()
            self._changed.notify_all()

    def chime(self) -> None:
        if self._speaker:
            self._speaker.chime()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._close_engine()
        self._player.join(_CLOSING_SECONDS)

    def _play(self, open_speaker: Callable[[], Speaker]) -> None:
        while not self._closed:
            with suppress(CompanionError), closing(open_speaker()) as self._speaker:
                threading.Thread(target=self._make_clips, name="voice", daemon=True).start()
                while not self._closed:
                    self._play_next(self._speaker)
            with self._changed:
                self._changed.wait_for(lambda: self._closed, RETRY_SECONDS)

    def _play_next(self, speaker: Speaker) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._next_is_ready())
            if self._closed:
                return
            utterance = self._queue.start_next()
            clip = self._clips.get(utterance.text)
            self._changed.notify_all()
        seconds = utterance.pause_seconds
        if clip is not None:
            speaker.play(clip)
            seconds = len(clip) / SAMPLE_RATE
        with self._changed:
            # Timed by the clock and not by the device, which never reports back once it has been unplugged.
            if self._changed.wait_for(lambda: self._closed or self._queue.speaking is not utterance, seconds):
                speaker.stop()
                return
            self._queue.speaking, following = None, self._queue.waiting[:1]
            if clip is not None:
                self._changed.wait_for(lambda: self._closed or self._queue.waiting[:1] != following, GAP_SECONDS)

    def _next_is_ready(self) -> bool:
        return any(not utterance.text or utterance.text in self._clips for utterance in self._queue.waiting[:1])

    def _make_clips(self) -> None:
        has_explained = False
        while sentence := self._next_to_make():
            try:
                clip = self._clip_of(sentence)
            except CompanionError as error:
                if self._give_up(sentence) and not has_explained:
                    files.notices.warning("%s", error)
                    has_explained = True
            else:
                has_explained = False
                with self._changed:
                    self._clips[sentence] = clip
                    self._changed.notify_all()
        self._close_engine()

    def _clip_of(self, sentence: str) -> Clip:
        """From the voice that is running or, if that fails, from the first that works when started afresh."""
        failure = CompanionError("There is no voice.")
        for start in (*self._engines[:1], *self._engines):
            if self._closed:
                break
            try:
                engine = self._engine = self._engine or start()
                return clip_from_wav(engine.synthesize(sentence))
            except CompanionError as error:
                failure = error
                self._close_engine()
        raise failure

    def _close_engine(self) -> None:
        engine, self._engine = self._engine, None
        if engine:
            engine.close()

    def _give_up(self, sentence: str) -> bool:
        """Drop the sentence, so that it holds up no other. Returns whether it was about to be spoken."""
        with self._changed:
            self._unprepared.add(sentence)
            before = self._queue.waiting
            self._queue.waiting = [utterance for utterance in before if utterance.text != sentence]
            self._changed.notify_all()
            return self._queue.waiting != before and not self._closed

    def _next_to_make(self) -> str | None:
        """Waits until a sentence is needed. None means that it is time to stop."""
        with self._changed:
            while not self._closed:
                queued = [utterance.text for utterance in self._queue.waiting if utterance.text]
                keep = {*queued, *self._prepared, self._queue.speaking and self._queue.speaking.text}
                self._clips = {text: clip for text, clip in self._clips.items() if text in keep}
                # Only one sentence ahead: those behind it may yet be dropped.
                for text in (*queued[:1], *(text for text in self._prepared if text not in self._unprepared)):
                    if text not in self._clips:
                        return text
                self._changed.wait()
        return None
