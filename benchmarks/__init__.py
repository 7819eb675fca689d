"""Measurements, each beside a peer in the same run. `python -m benchmarks` runs them all."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
