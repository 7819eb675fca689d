"""Tells when a camera's pictures keep coming but no longer show the table."""

from typing import Literal

import numpy as np

from companion.frames import Frame

_BLACK_LEVEL = 24
"""Of 255. Video's black is 16, and a covered lens adds a little noise."""
_LEAST_LIT_SHARE = 0.02
"""Of a picture. A phone app's clock or logo on a black picture covers less."""


class PictureHealth:
    """Judges the frames of one camera, in order. The caller words the trouble, and does any locking."""

    def __init__(self, *, black_after: float = 2.0, frozen_after: float = 3.0) -> None:
        """The seconds for which frames must stay black, or the very same, before that is trouble."""
        self._black_after, self._frozen_after = black_after, frozen_after
        self._sample: Frame = np.empty(0)
        self._changed_at = 0.0
        self._black_since: float | None = None
        self.frozen = False
        """Whether the picture has stopped changing. A black one may have, too."""
        self.trouble: Literal["black", "frozen"] | None = None
        """As of the latest frame. A frozen picture of one flat colour, as a shutter gives, counts as black."""

    def admits(self, frame: Frame, time: float) -> bool:
        """Judge the next frame, and say whether to read it: a black one looks as if every card had left the table."""
        sample = frame[::7]  # A working sensor always has some noise, however still the table.
        if not np.array_equal(sample, self._sample):
            self._sample, self._changed_at = sample.copy(), time
        self.frozen = time - self._changed_at > self._frozen_after

        if (frame[::16, ::16] > _BLACK_LEVEL).any(axis=2).mean() >= _LEAST_LIT_SHARE:
            self._black_since = None
        elif self._black_since is None:
            self._black_since = time

        stays_black = self._black_since is not None and time - self._black_since >= self._black_after
        if stays_black or (self.frozen and (sample == sample[0, 0]).all()):
            self.trouble = "black"
        else:
            self.trouble = "frozen" if self.frozen else None
        return self._black_since is None and not self.frozen
