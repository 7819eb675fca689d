"""Tools for those who work on the companion. They are not installed with it, and it never imports them."""

import os

# Before numpy and OpenCV load, as in the real command.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
os.environ.setdefault("OPENCV_FOR_THREADS_NUM", "1")
