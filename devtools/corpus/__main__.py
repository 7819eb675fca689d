"""Checks that the companion still makes exactly the same of every frozen input, and shows what differs."""

import argparse
import difflib
import sys
import time
import traceback

from devtools.corpus.cases import CASES, actual, expected, expected_path
from devtools.corpus.workspace import workspace


def _options():
    parts = ", ".join(dict.fromkeys(name.partition("/")[0] for name in CASES))
    parser = argparse.ArgumentParser(prog="python -m devtools.corpus", description=__doc__)
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help=f"only cases with one of these in their name: {parts}, a game"
    )
    parser.add_argument("--freeze", action="store_true", help="take what comes out now as right")
    parser.add_argument("--lines", type=int, default=30, help="show at most so many lines of each diff")
    options = parser.parse_args()
    options.names = [name for name in CASES if any(word in name for word in options.words or [""])]
    if not options.names:
        parser.error(f"no case has that in its name; the parts are {parts}")
    return options


def _is_settled(name, options):
    """Whether the case is as it was frozen, or has been frozen now."""
    try:
        before, now = expected(name), actual(name)
    except Exception:  # noqa: BLE001 - the other cases are still worth running
        print(f"CRASHED {name}\n{traceback.format_exc()}", flush=True)
        return False
    if now == before:
        return True
    print(f"{'FROZEN' if options.freeze else 'DIFFERS'} {name}", flush=True)
    if before:
        diff = list(difflib.unified_diff(before.splitlines(), now.splitlines(), lineterm="", n=1))[2:]
        print(*diff[: options.lines], sep="\n")
        print(f"... and {len(diff) - options.lines} more lines\n" if len(diff) > options.lines else "")
    if options.freeze:
        expected_path(name).parent.mkdir(parents=True, exist_ok=True)
        expected_path(name).write_bytes(now.encode())
    return options.freeze


def main():
    options = _options()
    with workspace():
        failed = [name for name in options.names if not _is_settled(name, options)]
    total = len(options.names)
    print(
        f"{total - len(failed)} of {total} cases are as frozen ({time.process_time():.0f} s of CPU).", *failed, sep="\n"
    )
    return bool(failed)


sys.exit(main())
