"""Runs the named groups, or all of them, each in a process of its own, and prints a Markdown table."""

import subprocess
import sys
from importlib import import_module

from .common import HEADING

GROUPS = {
    "clicks": ("clicks", "run"),
    "playback": ("playback", "run"),
    "fits": ("fits", "headline"),
    "sgd": ("descent", "run"),
    "processes": ("processes", "run"),
    "reading": ("reading", "run"),
    "wide": ("fits", "wide"),
    "stalls": ("stalls", "run"),
    "endurance": ("stalls", "endurance"),
}


def main(names: list[str]) -> None:
    if names[:1] == ["--rows-of"]:
        module, function = GROUPS[names[1]]
        for row in getattr(import_module(f"benchmarks.{module}"), function)():
            print(row, flush=True)
        return
    if unknown := set(names) - set(GROUPS):
        sys.exit(f"No such group: {', '.join(unknown)}. The groups are {', '.join(GROUPS)}.")
    print(HEADING, flush=True)
    for name in names or GROUPS:
        subprocess.run([sys.executable, "-m", "benchmarks", "--rows-of", name], check=True)


main(sys.argv[1:])
