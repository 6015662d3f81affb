"""Shows and logs an exception that nothing caught, so that the window can live on."""

import logging
import sys
from collections.abc import Callable
from contextlib import suppress
from types import TracebackType

from engine.problems import Problem

from .home import home_folder


def report_unexpected_errors(show: Callable[[Problem], None]) -> None:
    path = home_folder() / "slopewise.log"
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    with suppress(OSError):  # a home that cannot be written to must not stop the app
        path.parent.mkdir(parents=True, exist_ok=True)
        handlers.append(logging.FileHandler(path, encoding="utf-8", delay=True))
    logging.basicConfig(format="%(asctime)s %(message)s", handlers=handlers, force=True)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        logging.error("Unexpected error", exc_info=(kind, error, trace))
        message = f"Something unexpected went wrong ({kind.__name__}: {error}). Your data are kept. Details: {path}"
        show(Problem("unexpected", message))

    sys.excepthook = report
