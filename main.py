"""Starts Slopewise: a subcommand goes to the command line, anything else to the window."""

import gc
import os
import sys
from pathlib import Path


def main() -> None:
    # Installed, this file sits inside the `slopewise` package with `engine` and `gui` beside it.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    # The engine spreads its own passes over threads; idle BLAS threads would spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Start-up makes many objects and no garbage. The window collects on a timer; a subcommand soon ends.
    gc.disable()
    if arguments := sys.argv[1:]:
        from engine.cli import cli

        if arguments[0] in cli.commands or arguments[0].startswith("-"):
            cli(prog_name="slopewise")
    from gui.app import run

    sys.exit(run(arguments))


if __name__ == "__main__":
    main()
