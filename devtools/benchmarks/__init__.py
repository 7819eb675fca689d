"""Measurements, each beside a peer in the same run. `python -m devtools.benchmarks` runs them all."""
