"""Simulated families, cards and photos, each with its truth, for the tests and the benchmarks."""
