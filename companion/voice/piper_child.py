"""The child process in which Piper runs: `python piper_child.py MODEL.onnx`. `ResidentEngine` talks to it."""

import base64
import io
import json
import os
import sys
import wave
from pathlib import Path

_THREADS = 2
"""More would take cores from the camera, and make short sentences hardly any quicker."""


def serve(model: str) -> None:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime would otherwise report its use to Microsoft.
    import onnxruntime
    from piper import PiperConfig, PiperVoice
    from piper.phonemize_espeak import ESPEAK_DATA_DIR

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = _THREADS
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    voice = PiperVoice(
        session=onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"]),
        config=PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_bytes())),
        espeak_data_dir=Path(ESPEAK_DATA_DIR.name),
    )
    os.chdir(ESPEAK_DATA_DIR.parent)  # Piper's espeak-ng cannot open a path with accents on Windows.
    for line in sys.stdin:
        wav = io.BytesIO()
        with wave.open(wav, "wb") as file:
            file.setparams((1, 2, voice.config.sample_rate, 0, "NONE", ""))
            for chunk in voice.synthesize(base64.b64decode(line).decode()):
                file.writeframes(chunk.audio_int16_bytes)
        print(base64.b64encode(wav.getvalue()).decode(), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1])
