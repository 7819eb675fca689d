import math
import threading
import time

import miniaudio
import numpy as np
import pytest

from companion.errors import CompanionError
from companion.voice.speaker import SAMPLE_RATE, Speaker, clip_from_wav
from companion.voice.speech import Speech
from companion.voice.speech_queue import SpeechQueue, Utterance
from tests.voice.stand_ins import PATIENCE_SECONDS, Room, wav_of


@pytest.fixture
def speech_in(monkeypatch):
    monkeypatch.setattr("companion.voice.speech.GAP_SECONDS", 0)
    started = []

    def start(room, *engines):
        started.append(Speech([lambda each=each: each for each in engines or [room]], lambda: room))
        return started[-1]

    yield start
    for speech in started:
        speech.close()


def test_news_interrupts_a_rule_which_is_then_given_after_all(speech_in):
    room = Room(long=["A rule."])
    speech = speech_in(room)
    speech.update([Utterance("A rule.", "game")], {"game"})
    room.wait_to_hear("A rule.")
    speech.update([Utterance("Ann wins!", "move", urgent=True)], {"game", "move"})
    room.wait_until(lambda: len(room.heard) == 3)
    assert room.heard == ["A rule.", "Ann wins!", "A rule."]
    assert room.stops == 1


def test_what_is_out_of_date_is_dropped_but_a_sentence_that_has_begun_is_finished():
    queue = SpeechQueue()
    queue.update([Utterance("Ben's turn.", 1), Utterance("Still Ben.", 1), Utterance("A rule.", "game")], {1, "game"})
    queue.start_next()
    queue.update([Utterance("Cleo's turn.", 2)], {2, "game"})
    assert queue.speaking.text == "Ben's turn."
    assert [each.text for each in queue.waiting] == ["A rule.", "Cleo's turn."]


def test_a_pause_ends_when_the_table_has_moved_on(speech_in):
    room = Room()
    speech = speech_in(room)
    speech.update([Utterance("Deal.", 1), Utterance("", 1, pause_seconds=600), Utterance("Pick.", "game")], {1, "game"})
    room.wait_to_hear("Deal.")
    room.wait_until(lambda: "Pick." in room.made)
    assert room.heard == ["Deal."]
    speech.update([], {2, "game"})
    room.wait_to_hear("Pick.")


def test_a_prepared_sentence_is_made_once_and_before_it_is_needed(speech_in):
    room = Room()
    speech = speech_in(room)
    speech.prepare(["Ann wins!"])
    room.wait_until(lambda: "Ann wins!" in room.made)
    assert room.heard == []
    speech.update([Utterance("Ann wins!", 1, urgent=True)], {1})
    room.wait_to_hear("Ann wins!")
    assert room.made.count("Ann wins!") == 1


def test_the_next_voice_takes_over_from_one_that_fails(speech_in):
    room, broken = Room(), Room(failures=math.inf)
    speech_in(room, broken, room).update([Utterance("Ann wins!", 1)], {1})
    room.wait_to_hear("Ann wins!")
    assert broken.closed


def test_a_voice_that_fails_once_is_restarted_and_loses_nothing(speech_in, caplog):
    room, spare = Room(), Room()
    speech = speech_in(room, room, spare)
    room.wait_until(lambda: room.made)
    room.failures = 1
    speech.update([Utterance("Ann wins!", 1), Utterance("Deal.", 1)], {1})
    room.wait_to_hear("Deal.")
    assert (room.heard, room.closed, spare.made, caplog.messages) == (["Ann wins!", "Deal."], 1, [], [])


def test_a_voice_that_keeps_failing_is_explained_once_and_speaks_when_it_is_mended(speech_in, caplog):
    room = Room(failures=math.inf)
    speech = speech_in(room)
    speech.prepare(["Ann wins!"])
    for move in range(2):
        speech.update([Utterance("Ann wins!", move)], {move})
        deadline, tries = time.monotonic() + PATIENCE_SECONDS, room.closed
        while not (caplog.messages and room.closed > tries) and time.monotonic() < deadline:
            time.sleep(0.01)
    room.failures = 0
    speech.update([Utterance("Deal.", 2), Utterance("Ann wins!", 2)], {2})
    room.wait_to_hear("Ann wins!")
    assert caplog.messages == ["The stand-in does not speak."]


def test_a_speaker_that_arrives_late_is_found_and_hears_what_is_still_true(monkeypatch):
    monkeypatch.setattr("companion.voice.speech.RETRY_SECONDS", 0.01)
    room, missed, plugged_in = Room(), threading.Event(), threading.Event()

    def open_speaker():
        if not plugged_in.is_set():
            missed.set()
            raise CompanionError("No loudspeaker was found.")
        return room

    speech = Speech([lambda: room], open_speaker)
    assert missed.wait(PATIENCE_SECONDS)
    speech.update([Utterance("Ann's turn.", 1)], {1})
    speech.update([Utterance("Ben's turn.", 2)], {2})
    plugged_in.set()
    room.wait_to_hear("Ben's turn.")
    speech.close()
    assert room.heard == ["Ben's turn."]


def test_a_voice_that_hangs_holds_nothing_up_and_cards_still_chime(speech_in):
    room, hanging, begun, release = Room(), Room(), threading.Event(), threading.Event()
    hanging.synthesize = lambda _: begun.set() or (release.wait() and b"")
    hanging.close = release.set
    speech = speech_in(room, hanging)
    assert begun.wait(PATIENCE_SECONDS)
    speech.update([Utterance("Ann wins!", 1, urgent=True)], {1})
    speech.chime()
    assert (room.heard, room.chimes) == ([], 1)


def test_without_a_speaker_no_voice_is_started(monkeypatch):
    def no_device(**_):
        raise miniaudio.MiniaudioError("failed to init device")

    monkeypatch.setattr(miniaudio, "PlaybackDevice", no_device)
    with pytest.raises(CompanionError, match=r"No loudspeaker.*Plug in"):
        Speaker()
    started = []
    speech = Speech([lambda: started.append(1)])
    speech.update([Utterance("Ann wins!", 1)], {1})
    speech.chime()
    speech.close()
    assert not started


class Device:
    running = True

    def __init__(self, **options):
        assert miniaudio.Backend.NULL not in options["backends"]
        Device.latest = self

    def start(self, samples):
        self.pull = lambda count: np.frombuffer(samples.send(count), np.int16)

    def close(self):
        self.running = False


def test_the_chime_is_mixed_over_speech_and_an_unplugged_device_is_opened_again(monkeypatch):
    monkeypatch.setattr(miniaudio, "PlaybackDevice", Device)
    speaker = Speaker()
    Device.latest.running = False
    speaker.play(np.full(SAMPLE_RATE, 32_000, np.int16))
    assert Device.latest.running
    assert set(Device.latest.pull(100)) == {32_000}
    speaker.chime()
    mixed = Device.latest.pull(SAMPLE_RATE // 5)
    assert mixed.max() == 32_767
    assert 20_000 < mixed.min() < 30_000
    speaker.stop()
    assert not Device.latest.pull(100).any()


def test_a_clip_loses_the_silence_at_its_ends():
    silence = np.zeros(SAMPLE_RATE)
    clip = clip_from_wav(wav_of([*silence, *np.full(SAMPLE_RATE, 9000), *silence]))
    assert SAMPLE_RATE <= len(clip) < 1.1 * SAMPLE_RATE
    assert len(clip_from_wav(wav_of(silence))) == len(clip_from_wav(b"not sound")) == 0


def test_at_a_quick_table_a_rule_waits_for_a_lull_instead_of_stuttering():
    queue, pauses = SpeechQueue(), []
    queue.update([Utterance("A rule.", "game")], {"game"})
    for turn in range(2):
        assert queue.start_next().text == "A rule."
        queue.update([Utterance("Two moons.", turn, urgent=True)], {"game", turn})
        assert queue.start_next().text == "Two moons."
        pauses.append(queue.start_next().pause_seconds)
    assert 0 < pauses[0] < pauses[1]
    assert [each.text for each in queue.waiting] == ["A rule."]
