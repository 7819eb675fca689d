"""Makes the silent, blank film with which a page keeps its screen lit: `python -m devtools.blank_film`."""

import av
import numpy as np

from companion.web.scoreboard_routes import BLANK_FILM

_SECONDS, _SAMPLES_A_SECOND = 10, 44_100
_WIDTH, _HEIGHT = 320, 180


def main() -> None:
    """Baseline H.264 with AAC, which TVs and Safari all play."""
    with av.open(str(BLANK_FILM), "w", options={"movflags": "faststart"}) as film:
        picture = film.add_stream("libx264", rate=1, options={"profile": "baseline"})
        assert isinstance(picture, av.VideoStream)
        picture.width, picture.height = _WIDTH, _HEIGHT
        sound = film.add_stream("aac", rate=_SAMPLES_A_SECOND, layout="mono")
        for second in range(_SECONDS):
            film.mux(picture.encode(av.VideoFrame.from_ndarray(np.zeros((_HEIGHT, _WIDTH, 3), np.uint8))))
            silence = av.AudioFrame.from_ndarray(np.zeros((1, _SAMPLES_A_SECOND), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = _SAMPLES_A_SECOND, second * _SAMPLES_A_SECOND
            film.mux(sound.encode(silence))
        film.mux([*picture.encode(), *sound.encode()])


if __name__ == "__main__":
    main()
