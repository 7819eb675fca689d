"""Real photos and films are not ours to hand out. Whoever has some names their folder in COMPANION_REAL_PICTURES."""

import os
from pathlib import Path

FOLDER = Path(os.environ.get("COMPANION_REAL_PICTURES", "real-pictures"))
PHOTOS, FILMS = FOLDER / "photos", FOLDER / "films"
BELLA_SARA = FOLDER / "bella-sara"
"""It holds faces/ and truth.json."""
