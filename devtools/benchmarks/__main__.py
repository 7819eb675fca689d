"""python -m devtools.benchmarks [--quick] [NAME...]"""

import argparse
import importlib

NAMES = (
    "reach",
    "faces",
    "stages",
    "games",
    "cost",
    "artwork",
    "symbols",
    "commands",
    "printing",
    "scoreboard",
    "snap",
    "voice",
)

parser = argparse.ArgumentParser(description="Print the tables of docs/performance.md.")
parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; by default all")
parser.add_argument("--quick", action="store_true", help="fewer samples")
arguments = parser.parse_args()

for name in arguments.names or NAMES:
    if name not in NAMES:
        parser.error(f"there is no benchmark {name!r}")
    print(f"\n# {name}\n", flush=True)
    importlib.import_module(f"devtools.benchmarks.{name}").main(arguments.quick)
