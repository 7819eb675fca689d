"""The property tests are quick and seeded. To fuzz with fresh inputs, set COMPANION_FUZZ to a number of examples."""

import os

from hypothesis import HealthCheck, settings


def fuzzed(usual_examples):
    asked = int(os.environ.get("COMPANION_FUZZ", "0"))
    return settings(
        max_examples=asked or usual_examples,
        derandomize=not asked,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
