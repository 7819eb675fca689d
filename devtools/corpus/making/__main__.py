"""python -m devtools.corpus.making [WORD...]"""

import os
import sys
import tempfile

from devtools.corpus.making import pictures, traces
from devtools.corpus.workspace import INPUTS

for name, make in (traces.RECIPES | pictures.RECIPES).items():
    path = INPUTS / name
    if not path.exists() and any(word in name for word in sys.argv[1:] or [""]):
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory() as home:
            os.environ["COMPANION_HOME"] = home
            make(path)
        print(name, flush=True)
