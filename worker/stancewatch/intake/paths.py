"""The files that a path names."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

from stancewatch.events import InputError

STDIN = "-"


def check_paths(paths: Iterable[str]) -> None:
    """Raise InputError unless every path, and every file under it, is there to be read."""
    for path in paths:
        for file in files_at(path):
            # Not opened: that would use up a pipe, such as `<(curl ...)`.
            if file != STDIN and not os.access(file, os.R_OK):
                problem = "permission denied" if Path(file).exists() else "no such file or folder"
                raise InputError(f"{file}: {problem}")


def is_folder(path: str) -> bool:
    return path not in (STDIN, "") and Path(path).is_dir()


def files_at(path: str) -> Iterator[str]:
    """`path` itself or, for a folder, its files in order, without hidden ones."""
    if not is_folder(path):
        yield path
        return
    try:
        entries = sorted(Path(path).iterdir())
    except OSError as error:
        raise _unreadable(path, error) from None
    for entry in entries:
        # `~$` marks the lock file of an open workbook. A linked folder could lead in a circle.
        if entry.name.startswith((".", "~$")):
            continue
        if entry.is_file() or entry.is_dir(follow_symlinks=False):
            yield from files_at(str(entry))


@contextmanager
def open_file(path: str) -> Iterator[BinaryIO]:
    try:
        with nullcontext(sys.stdin.buffer) if path == STDIN else Path(path).open("rb") as stream:
            yield stream
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: str, error: OSError) -> InputError:
    return InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}")
