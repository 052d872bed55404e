"""The options that several commands share."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stancewatch.events import InputError

if TYPE_CHECKING:
    from stance_models.cascade import Cascade
    from stance_models.model_file import ModelFile

Db = Annotated[str, typer.Option(metavar="PATH|URL", help="A SQLite file or a postgresql:// URL.")]
Encoding = Annotated[
    str, typer.Option(metavar="NAME", help="The files' encoding, such as cp1252 or utf-16.")
]
Map = Annotated[
    list[str] | None,
    typer.Option(
        "--map",
        envvar="STANCEWATCH_MAP",
        metavar="OURS=THEIRS",
        help="Read a field under another name, as in text=body.",
    ),
]
Model = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A model from `train`, in place of ours.")
]
BaseDir = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A folder with the base models, in place of the Hub."),
]
Threads = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="How many cores to use.  [default: all]")
]


def loader(base_dir: Path | None, threads: int | None) -> Callable[[ModelFile], Cascade]:
    from stance_models.cascade import Cascade
    from stance_models.options import Options

    return partial(Cascade, options=Options(base_dir=base_dir, threads=threads))


def mapping(pairs: list[str] | None) -> dict[str, str]:
    fields = {}
    for pair in pairs or ():
        ours, _, theirs = pair.partition("=")
        if not theirs:
            raise InputError(f"--map {pair}: write it as OURS=THEIRS, as in text=body")
        fields[ours.strip()] = theirs.strip()
    return fields
