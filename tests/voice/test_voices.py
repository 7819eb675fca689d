"""The engines as child processes, the choice of a voice, and how names are said."""

import json
import shutil
import subprocess
import sys
import types
from contextlib import closing
from pathlib import Path

import pytest

from companion.errors import CompanionError
from companion.voice import engines, pronunciation, voices
from companion.voice.speaker import SAMPLE_RATE, clip_from_wav
from tests.voice.stand_ins import wav_of

AWKWARD = "--version [[rate 900]] <break time='9s'/> \x01 $(exit) '; Zoë \\Pau=9\\"
FAKE_PIPER = """
import os, types
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
class PiperConfig:
    from_dict = staticmethod(lambda config: types.SimpleNamespace(sample_rate=config["rate"]))
class PiperVoice(types.SimpleNamespace):
    def synthesize(self, text):
        assert str(self.espeak_data_dir).isascii() and os.path.isdir(self.espeak_data_dir)
        yield types.SimpleNamespace(audio_int16_bytes=b"\\0\\x20" * self.config.sample_rate)
"""
FAKE_PHONEMIZER = "import pathlib; ESPEAK_DATA_DIR = pathlib.Path(__file__).with_name('espeak-ng-data')"
FAKE_ONNXRUNTIME = """
class SessionOptions:
    def add_session_config_entry(self, key, value): ...
def InferenceSession(model, options, providers):
    assert open(model).read() == "weights"
"""


@pytest.fixture
def piper(tmp_path, monkeypatch):
    """Stand-ins for Piper and the hub. Gives the list of the files that were fetched."""
    libraries, fetched = tmp_path / "Zoë's libraries", []
    (libraries / "piper" / "espeak-ng-data").mkdir(parents=True)
    (libraries / "piper" / "__init__.py").write_text(FAKE_PIPER)
    (libraries / "piper" / "phonemize_espeak.py").write_text(FAKE_PHONEMIZER)
    (libraries / "onnxruntime.py").write_text(FAKE_ONNXRUNTIME)
    monkeypatch.setenv("PYTHONPATH", str(libraries))
    monkeypatch.syspath_prepend(libraries)

    def download(repository, file, local_dir):
        if "nobody" in file:
            raise OSError("404")
        fetched.append(f"{repository}/{file}")
        write_voice((local_dir / file).parent, Path(file).name.partition(".")[0])

    hub = types.SimpleNamespace(hf_hub_download=download, __spec__=True)
    monkeypatch.setitem(sys.modules, "huggingface_hub", hub)
    return fetched


def write_voice(folder, name="pony", weights="weights"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.onnx").write_text(weights)
    (folder / f"{name}.onnx.json").write_text(json.dumps({"rate": 16_000}))
    return folder


def test_the_natural_voice_is_fetched_once_and_then_works_without_the_hub(piper):
    assert voices.choose("natural") == "Piper's voice en_US-ljspeech-medium"
    assert piper[-1] == "rhasspy/piper-voices/en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    piper.clear()
    voices.choose("Natural")
    with closing(voices.engine_starters()[0]()) as engine:
        assert len(clip_from_wav(engine.synthesize("Zoë wins!"))) == pytest.approx(SAMPLE_RATE, abs=10)
    assert piper == []


@pytest.mark.parametrize("inside", ["", "pony.onnx", "pony.onnx.json"])
def test_a_voice_can_come_from_a_folder(piper, tmp_path, inside):
    assert voices.choose(str(write_voice(tmp_path / "my voices") / inside)) == "Piper's voice pony"
    assert voices.check_voice() == "Piper's voice pony"


def test_a_bad_choice_names_its_cause_and_keeps_the_last_voice(piper, tmp_path):
    voices.choose(str(write_voice(tmp_path / "good")))
    (write_voice(tmp_path / "half") / "pony.onnx.json").unlink()
    causes = {
        tmp_path / "nowhere": "There is no voice at",
        tmp_path / "half": "has no pony.onnx.json",
        write_voice(write_voice(tmp_path / "two"), "cob"): "holds 2 voices",
        write_voice(tmp_path / "damaged", weights="?"): "does not speak",
        "en_US-nobody-low": "could not be fetched",
        "": "There is no voice at",
        "x" * 300: "There is no voice at",
    }
    for voice, cause in causes.items():
        with pytest.raises(CompanionError, match=cause):
            voices.choose(str(voice))
    assert voices.chosen_model() == tmp_path / "good" / "pony.onnx"


def test_without_piper_the_remedy_is_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    with pytest.raises(CompanionError, match=r"needs Piper.*install voice"):
        voices.choose("natural")


def test_a_child_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(engines, "TIMEOUT_SECONDS", 0.2)
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)"]
    for kind in (engines.ResidentEngine, engines.OneShotEngine):
        with closing(kind("The sleeper", sleeper, "Wake it.")) as engine, pytest.raises(CompanionError, match="Wake"):
            engine.synthesize("Hello.")


@pytest.mark.parametrize(("system", "program"), [("darwin", "say"), ("linux", "espeak-ng")])
def test_a_system_voice_gets_text_only_on_its_standard_input(monkeypatch, system, program):
    def run(command, input=None, **_):
        if "?" not in command:
            assert (command[0], input.decode()) == (program, AWKWARD)
            assert not any("Zoë" in argument for argument in command)
            Path(command[-1]).write_bytes(wav_of([9000]))
        return types.SimpleNamespace(stdout=b"Alex en_US # Hello!")

    monkeypatch.setattr(engines, "sys", types.SimpleNamespace(platform=system))
    monkeypatch.setattr(shutil, "which", str)
    monkeypatch.setattr(subprocess, "run", run)
    assert engines.system_engine().synthesize(AWKWARD) == wav_of([9000])


GERMAN_MAC = """\
Albert              en_US    # Hello!
Anna                de_DE    # Hallo!
Bad News            en_US    # Hello!
Daniel (Französisch (Frankreich)) fr_FR    # Bonjour!
Flo (Deutsch (Deutschland)) de_DE    # Hallo!
Flo (Englisch (UK)) en_GB    # Hello!
"""


def mac_with(monkeypatch, listed):
    """Gives the commands that were run to speak."""
    commands = []

    def run(command, **_):
        if "?" not in command:
            commands.append(command)
            Path(command[-1]).write_bytes(wav_of([9000]))
        return types.SimpleNamespace(stdout=listed.encode())

    monkeypatch.setattr(engines, "sys", types.SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(subprocess, "run", run)
    return commands


@pytest.mark.parametrize(
    ("listed", "voice"),
    [
        (GERMAN_MAC + "Samantha            en_US    # Hello!", "Samantha"),
        (GERMAN_MAC, "Flo (Englisch (UK))"),
        ("Anna  de_DE  # Hallo!\nFiona  en-scotland  # Hello!", "Fiona"),
    ],
)
def test_a_mac_speaks_in_a_plain_english_voice_whatever_its_language(monkeypatch, listed, voice):
    commands = mac_with(monkeypatch, listed)
    assert voices.check_voice() == f"Apple's voice {voice}"
    assert commands[0][:3] == ["say", "-v", voice]


def test_a_mac_without_an_english_voice_is_told_to_add_one(monkeypatch):
    mac_with(monkeypatch, "Anna  de_DE  # Hallo!")
    with pytest.raises(CompanionError, match="no English voice"):
        voices.check_voice()


def test_windows_runs_one_fixed_script_and_sends_it_text_as_base64(monkeypatch):
    commands, popen = [], subprocess.Popen

    def echo(command, **options):
        commands.append(command)
        return popen([sys.executable, "-uc", "print(input())"], **options)

    monkeypatch.setattr(engines, "sys", types.SimpleNamespace(platform="win32"))
    monkeypatch.setattr(subprocess, "Popen", echo)
    with closing(engines.system_engine()) as engine:
        assert engine.synthesize(AWKWARD) == AWKWARD.encode()
    script = commands[0][-1]
    assert "FromBase64String" in script
    assert not {'"', "\n"} & set(script)


def test_linux_without_a_voice_says_what_to_install(monkeypatch):
    monkeypatch.setattr(engines, "sys", types.SimpleNamespace(platform="linux"))
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(CompanionError, match="apt install espeak-ng"):
        voices.check_voice()


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("espeak-ng"), reason="espeak-ng is not installed")
def test_espeak_really_speaks():
    assert 0.4 < len(clip_from_wav(engines.system_engine().synthesize("Zoë wins!"))) / SAMPLE_RATE < 2


def test_markup_and_control_codes_never_reach_a_voice():
    assert pronunciation.spoken_sentences(AWKWARD, {}) == ["--version rate 900 break time is '9s' exit '; Zoë Pau is 9"]


def test_sums_are_read_as_words_one_sentence_at_a_time():
    sentences = pronunciation.spoken_sentences("Level on −1! See TB.\nShow 1 · Event 2\n…", {})
    assert sentences == ["Level on minus 1!", "See T-B.", "Show 1 , Event 2"]


def test_a_name_is_said_as_it_was_spelt_and_other_words_are_left_alone():
    pronunciation.spell("niamh", "Neev")
    pronunciation.spell("May", "Mai \\1")
    pronunciation.spell("Ann", "On")
    names = pronunciation.spellings_for(("Niamh", "May", "Ann", "Ann Lee"))
    text = "Niamh's turn, and May may follow Anna and Ann Lee."
    assert pronunciation.spoken_sentences(text, names) == ["Neev's turn, and Mai 1 may follow Anna and Ann Lee."]
    pronunciation.spell("NIAMH", "")
    assert pronunciation.spellings_for(("Niamh",)) == {"Niamh": "Niamh"}


@pytest.mark.parametrize(("spelling", "cause"), [("?!", "no letters"), ("a" * 61, "over 60")])
def test_a_spelling_that_cannot_be_said_is_refused(spelling, cause):
    with pytest.raises(CompanionError, match=cause):
        pronunciation.spell("Niamh", spelling)


def test_a_name_in_another_alphabet_is_said_in_latin_letters():
    assert pronunciation.spoken_sentences("Маша and 美美 beat Zoë!", {}) == ["Masha and MeiMei beat Zoë!"]
