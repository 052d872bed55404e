"""Plain text: a claim on each line, or one article in the whole file."""

import re
from collections.abc import Iterator
from typing import TextIO

from stancewatch.intake import limits
from stancewatch.intake.records import Fault, Record, Records

_BULLET = re.compile(r"^(?:[-*\u2022]|\d{1,3}[.)])\s+")


def bounded_lines(text: TextIO) -> Iterator[tuple[int, str]]:
    """Number the lines, cutting any that is over the limit to just over it."""
    size = limits.RECORD.size + 1
    number = 0
    while line := text.readline(size):
        number += 1
        rest = line
        while len(rest) == size and not rest.endswith(("\n", "\r")):
            rest = text.readline(size)
        yield number, line.removeprefix("\ufeff")


def read_lines(text: TextIO) -> Records:
    for number, line in bounded_lines(text):
        claim = line.strip(" \t\r\n\x1a\u00a0")
        if claim and not claim.startswith("# "):
            yield Record({"text": _BULLET.sub("", claim)}, number, line.rstrip("\r\n"))


def read_whole(text: TextIO) -> Records:
    article = text.read(limits.TEXT.size + 1)
    if len(article) > limits.TEXT.size:
        yield Fault(limits.TEXT.reason, 1, article)
    elif article.strip():
        yield Record({"text": article}, 1, article)
