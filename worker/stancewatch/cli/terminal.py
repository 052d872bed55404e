"""Logs and progress bars, which go to standard error."""

import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from stance_models.vocabulary import Progress

# Escapes and direction marks in a user's text would let it redraw the terminal.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _CONTROL.sub(" ", text)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # A progress bar swaps sys.stderr for one that prints above it, so look it up each time.
        print(printable(record.getMessage()), file=sys.stderr)


def start_logging() -> None:
    for name in ("stancewatch", "stance_models"):
        logger = logging.getLogger(name)
        logger.handlers = [_Handler()]
        logger.setLevel(logging.INFO)
    # Libraries' warnings on one odd page say nothing that the dead letters do not.
    logging.getLogger().addHandler(logging.NullHandler())


@contextmanager
def progress() -> Iterator[Progress]:
    """Show a bar, on a terminal, for what is reported to the function that this yields."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import console, progress

    columns = (
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    stderr = console.Console(stderr=True)
    with progress.Progress(
        *columns, console=stderr, transient=True, redirect_stdout=False, speed_estimate_period=120
    ) as bars:
        bar = bars.add_task("", total=None, visible=False)

        def report(doing: str, done: int, total: int | None) -> None:
            if doing != bars.tasks[0].description:
                bars.reset(bar, description=doing, visible=True)
            bars.update(bar, completed=done, total=total)

        yield report


def counted[T](items: Iterable[T], doing: str) -> Iterator[T]:
    with progress() as report:
        for done, item in enumerate(items, 1):
            report(doing, done, None)
            yield item
