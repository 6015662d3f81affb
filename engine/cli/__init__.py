"""The command line. Every launch imports this, so slow imports wait inside the commands."""

import io
import sys
from typing import Any, NoReturn

import click

from .. import __version__
from ..problems import SlopewiseError
from .fit import fit
from .inspect import inspect
from .launcher import install_launcher
from .predict import predict

BAD_INPUT, INTERRUPTED = 2, 130


class _Commands(click.Group):
    def main(self, *args: Any, **settings: Any) -> NoReturn:
        """Exits when done. Click itself ends quietly on a closed pipe."""
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="replace")
        settings["standalone_mode"] = False
        try:
            sys.exit(super().main(*args, **settings))
        except click.Abort:
            sys.exit(INTERRUPTED)
        except click.UsageError as error:
            command = error.ctx.command_path if error.ctx else "slopewise"
            message = f"{' '.join(error.format_message().split())} See “{command} --help”."
        except SlopewiseError as error:
            message = error.problem.message
        except MemoryError:
            message = "There is not enough memory for this. Use fewer rows, columns or terms."
        except OSError as error:
            message = f"Could not write the results: {error.strerror or error}. Send them somewhere else."
        click.echo(f"error: {message}", err=True)
        sys.exit(BAD_INPUT)


@click.group(
    cls=_Commands,
    commands=[fit, predict, inspect, install_launcher],
    no_args_is_help=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
@click.version_option(__version__, prog_name="Slopewise", message="%(prog)s %(version)s")
def cli() -> None:
    """Regression that you can touch.

    \b
    slopewise [FILE]    opens the window, on a table or a project if one is given
    slopewise COMMAND   works without a window; COMMAND --help tells more
    """
