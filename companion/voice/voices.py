"""Which voice speaks: the family's choice, and fetching a natural voice from the model hub."""

import re
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from companion import extras, paths
from companion.errors import CompanionError
from companion.storage import settings
from companion.voice.engines import Engine, piper_engine, system_engine
from companion.voice.pronunciation import spoken_sentences
from companion.voice.speaker import SAMPLE_RATE, Speaker, clip_from_wav
from companion.voice.speech import GAP_SECONDS

SYSTEM = "system"
NATURAL = "natural"
NATURAL_VOICE = "en_US-ljspeech-medium"
"""It is clear, quick enough for an old laptop, and in the public domain."""
_HUB_REPOSITORY = "rhasspy/piper-voices"
_HUB_NAME = re.compile(
    r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>x_low|low|medium|high)"
)
_SETTING = "voice"
_NAME_A_VOICE = f"Use '{NATURAL}', '{SYSTEM}', or a folder that holds a Piper voice's NAME.onnx and NAME.onnx.json."


def chosen_model() -> Path | None:
    """The file of the chosen Piper voice, or None for the system's own voice."""
    chosen = settings.recall(_SETTING, SYSTEM)
    return None if chosen == SYSTEM else Path(chosen)


def chosen() -> str:
    """The present choice, as `choose` takes it."""
    model = chosen_model()
    return SYSTEM if model is None else NATURAL if model.stem == NATURAL_VOICE else str(model)


def engine_starters() -> list[Callable[[], Engine]]:
    """The chosen voice first. The system's own stands behind a natural one that has stopped working."""
    model = chosen_model()
    return [partial(_start_piper, model), system_engine] if model else [system_engine]


def check_voice() -> str:
    """The name of the chosen voice, once it has made a test sentence. Raises CompanionError with the remedy."""
    return _tried(engine_starters()[0])


def say_now(text: str) -> str:
    """Speak in the chosen voice and wait for the end. Returns its name, or raises CompanionError with the remedy."""
    with closing(engine_starters()[0]()) as engine, closing(Speaker()) as speaker:
        clip = clip_from_wav(engine.synthesize(" ".join(spoken_sentences(text, {}))))
        speaker.play(clip)
        time.sleep(len(clip) / SAMPLE_RATE + GAP_SECONDS)
        return engine.name


def choose(voice: str) -> str:
    """Use "system", "natural", a voice on the model hub, or a Piper voice's file or folder. Returns its name.

    The choice is kept only if the voice works.
    """
    if voice.lower() == SYSTEM:
        settings.remember(_SETTING, SYSTEM)
        return check_voice()
    _require_piper()
    hub_name = _HUB_NAME.fullmatch(NATURAL_VOICE if voice.lower() == NATURAL else voice)
    try:
        place = Path(voice).expanduser()
        model = _download(hub_name) if hub_name and not place.exists() else _model_in(place)
    except (OSError, RuntimeError, ValueError):
        raise CompanionError(f"There is no voice at {voice[:200]}.", _NAME_A_VOICE) from None
    name = _tried(partial(piper_engine, model))
    settings.remember(_SETTING, str(model))
    return name


def _tried(start: Callable[[], Engine]) -> str:
    with closing(start()) as engine:
        if not len(clip_from_wav(engine.synthesize("Hello."))):
            raise CompanionError(f"{engine.name} makes no sound.", "Choose another with 'companion voice --use'.")
        return engine.name


def _require_piper() -> None:
    if not extras.is_installed("voice"):
        raise extras.MissingExtra("A natural voice needs Piper, which is not installed.", "voice")


def _start_piper(model: Path) -> Engine:
    _require_piper()
    return piper_engine(model)


def _model_in(place: Path) -> Path:
    models = sorted(place.glob("*.onnx")) if place.is_dir() else [place.with_name(place.name.removesuffix(".json"))]
    if not models or not models[0].is_file():
        raise CompanionError(f"There is no voice at {place}.", _NAME_A_VOICE)
    if len(models) > 1:
        raise CompanionError(f"{place} holds {len(models)} voices.", f"Name one of them, such as {models[0]}.")
    if not Path(f"{models[0]}.json").is_file():
        raise CompanionError(f"{models[0]} has no {models[0].name}.json beside it.", _NAME_A_VOICE)
    return models[0].absolute()


def _download(name: re.Match[str]) -> Path:
    folder = paths.data_folder().absolute() / "voices"
    model = "/".join([*name.group("language", "locale", "speaker", "quality"), f"{name[0]}.onnx"])
    missing = [file for file in (f"{model}.json", model) if not (folder / file).is_file()]
    try:
        for file in missing:
            from huggingface_hub import hf_hub_download

            hf_hub_download(_HUB_REPOSITORY, file, local_dir=folder)
    except Exception as error:  # noqa: BLE001 - the hub passes on the errors of whichever HTTP library it uses
        raise CompanionError(
            f"The voice {name[0]} could not be fetched from huggingface.co ({type(error).__name__}).",
            "Check its name, the internet connection and the room on the disk, or give a folder that holds the voice.",
        ) from None
    return folder / model
