"""The programs that turn a sentence into sound: the system's own voice, or Piper.

Each runs as a child process and gets the sentence on its standard input, so that no name can become an option or a
script, and a voice that hangs can be ended.
"""

import base64
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from companion.errors import CompanionError

TIMEOUT_SECONDS = 20.0
"""For one sentence. The first also has to load the voice, which can take ten seconds on an old laptop."""

# Speak() takes plain text, not markup. The script must hold no double quote, which the command line would lose.
_WINDOWS_SCRIPT = """
$ErrorActionPreference = 'Stop';
Add-Type -AssemblyName System.Speech;
$voice = New-Object System.Speech.Synthesis.SpeechSynthesizer;
$english = @($voice.GetInstalledVoices() | Where-Object { $_.Enabled -and $_.VoiceInfo.Culture.Name -like 'en*' });
if ($english -and $voice.Voice.Culture.Name -notlike 'en*') { $voice.SelectVoice($english[0].VoiceInfo.Name) };
while ($null -ne ($line = [Console]::In.ReadLine())) {
    $wav = New-Object IO.MemoryStream;
    $voice.SetOutputToWaveStream($wav);
    $voice.Speak([Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($line)));
    $voice.SetOutputToNull();
    [Console]::Out.WriteLine([Convert]::ToBase64String($wav.ToArray()))
}
"""
_APPLE_VOICES = ("Samantha", "Daniel", "Karen", "Moira", "Tessa", "Rishi", "Alex", "Flo", "Eddy")
"""The plain English ones, in order of choice. Many of the others are jokes, such as Bubbles and Bad News."""
_ESPEAK_WORDS_A_MINUTE = 160
"""Its own 175 is too quick for a child who is hearing a rule for the first time."""
# On Windows, a child that shared our console could change its title and its font.
_CREATION_FLAGS: int = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Engine(Protocol):
    name: str

    def synthesize(self, sentence: str) -> bytes:
        """A WAV file's bytes. Raises CompanionError if the voice does not work."""

    def close(self) -> None: ...


class OneShotEngine:
    """Runs a command for each sentence. The name of the WAV file to write is added as its last argument."""

    def __init__(self, name: str, command: Sequence[str], remedy: str) -> None:
        self.name, self._command, self._remedy = name, command, remedy

    def synthesize(self, sentence: str) -> bytes:
        try:
            with tempfile.TemporaryDirectory() as folder:
                wav = Path(folder, "speech.wav")
                command = [*self._command, str(wav)]
                subprocess.run(
                    command, input=sentence.encode(), capture_output=True, check=True, timeout=TIMEOUT_SECONDS
                )
                return wav.read_bytes()
        except (OSError, subprocess.SubprocessError):
            raise CompanionError(f"{self.name} does not speak.", self._remedy) from None

    def close(self) -> None:
        """Nothing is left running."""


class ResidentEngine:
    """Keeps a voice that is slow to load running. It sends a line of text and gets a line of WAV, both in Base64."""

    def __init__(self, name: str, command: Sequence[str], remedy: str) -> None:
        self.name, self._remedy = name, remedy
        try:
            self._child = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                creationflags=_CREATION_FLAGS,
            )
        except OSError:
            raise CompanionError(f"{name} does not start.", remedy) from None

    def synthesize(self, sentence: str) -> bytes:
        assert self._child.stdin and self._child.stdout
        watchdog = threading.Timer(TIMEOUT_SECONDS, self._child.kill)
        watchdog.daemon = True
        watchdog.start()
        wav = b""
        with suppress(OSError, ValueError):
            self._child.stdin.write(base64.b64encode(sentence.encode()) + b"\n")
            self._child.stdin.flush()
            wav = base64.b64decode(self._child.stdout.readline())
        watchdog.cancel()
        if not wav:
            raise CompanionError(f"{self.name} does not speak.", self._remedy)
        return wav

    def close(self) -> None:
        with suppress(OSError), self._child:
            self._child.kill()


def system_engine() -> Engine:
    if sys.platform == "darwin":
        return _apple_engine()
    if sys.platform == "win32":
        program = Path(os.environ.get("SYSTEMROOT", "C:/Windows"), "System32/WindowsPowerShell/v1.0/powershell.exe")
        powershell = [str(program), "-NoProfile", "-NonInteractive", "-Command", " ".join(_WINDOWS_SCRIPT.split())]
        remedy = "Add an English voice in Settings, under Time & language and Speech."
        return ResidentEngine("Microsoft's voice", powershell, remedy)
    remedy = "Run 'sudo apt install espeak-ng' (Fedora: 'sudo dnf install espeak-ng')."
    if not shutil.which("espeak-ng"):
        raise CompanionError("No voice is installed, so nothing is said aloud.", remedy)
    espeak = ["espeak-ng", "-v", "en-us", "-s", str(_ESPEAK_WORDS_A_MINUTE), "-b", "1", "--stdin", "-w"]
    return OneShotEngine("espeak-ng", espeak, remedy)


def _apple_engine() -> Engine:
    """Left to itself, `say` would read English in the voice of the Mac's own language."""
    remedy = "Add an English voice in System Settings, under Accessibility and Spoken Content."
    try:
        listed = subprocess.run(["say", "-v", "?"], capture_output=True, check=True, timeout=TIMEOUT_SECONDS).stdout
    except (OSError, subprocess.SubprocessError):
        raise CompanionError("Apple's voice does not start.", remedy) from None
    # A line reads: Flo (English (UK))  en_GB  # Hello!
    english = re.findall(r"(?m)^(\S.*?) +en[_-]\w+ +#", listed.decode(errors="replace"))
    if not english:
        raise CompanionError("This Mac has no English voice.", remedy)
    voice = next((name for plain in _APPLE_VOICES for name in english if name.split()[0] == plain), english[0])
    say = ["say", "-v", voice, "--file-format=WAVE", "--data-format=LEI16@22050", "-f", "-", "-o"]
    return OneShotEngine(f"Apple's voice {voice}", say, remedy)


def piper_engine(model: Path) -> Engine:
    # -P keeps this folder off the child's path, where our modules could hide a library's.
    command = [sys.executable, "-P", str(Path(__file__).with_name("piper_child.py")), str(model)]
    remedy = f"Run 'companion voice --use natural' to set it up again, or check the files in {model.parent}."
    return ResidentEngine(f"Piper's voice {model.stem}", command, remedy)
