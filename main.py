"""Starts Slopewise: a subcommand goes to the command line, anything else to the window."""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn


def _leave(code: int) -> NoReturn:
    """Taking pandas and SciPy apart object by object would add a tenth to the time of a large fit."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # the command has already reported a stream that it could not write to
            stream.flush()
    os._exit(code)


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
            try:
                cli(prog_name="slopewise")
            except SystemExit as ending:
                _leave(ending.code if isinstance(ending.code, int) else int(ending.code is not None))
    from gui.app import run

    sys.exit(run(arguments))


if __name__ == "__main__":
    main()
