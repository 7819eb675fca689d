"""How this program was started, so that a command in a message or on a sheet can be typed as it stands."""

import os
import re
import shlex
import shutil
import sys
from functools import cache
from pathlib import Path

STARTED_AS = "COMPANION_COMMAND"
"""The variable in which run.py says what was typed to start it."""
_NAME = "companion"
_QUOTED_COMMAND = re.compile(rf"(?<=[`']){_NAME}(?= )")


def command(arguments: str = "") -> str:
    """Such as "python3 run.py doctor", "py run.py doctor" or "companion doctor"."""
    return f"{os.environ.get(STARTED_AS) or _installed_program()} {arguments}".rstrip()


def respelt(text: str) -> str:
    """With each command that is quoted in it, as in `companion doctor`, spelt by `command`."""
    return _QUOTED_COMMAND.sub(lambda _: command(), text)


@cache
def _installed_program() -> str:
    """Its bare name, unless it was started from an environment that is not on the PATH."""

    def typed(program: str) -> str:
        name = Path(program).name.removesuffix(".exe")
        found = shutil.which(name)
        if found and Path(found).parent.resolve() == Path(program).parent.resolve():
            return name
        return shlex.quote(program) if sys.platform != "win32" else f'"{program}"' if " " in program else program

    script = Path(sys.argv[0] if sys.argv else "")
    if script.parts[-2:] == (_NAME, "__main__.py"):
        return f"{typed(sys.executable)} -m {_NAME}"
    return typed(sys.argv[0]) if script.stem == _NAME else _NAME
