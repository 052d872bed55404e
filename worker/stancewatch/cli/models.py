"""The model on its own, with no database: `predict`, `evaluate` and `train`."""

import importlib.util
import logging
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stance_models.vocabulary import Article
from stancewatch.cli import options, output, terminal
from stancewatch.events import InputError, Reject, StancewatchError
from stancewatch.settings import DEFAULT_ENCODING

if TYPE_CHECKING:
    from stance_models.cascade import Cascade

log = logging.getLogger(__name__)


def _load(model: Path | None, base_dir: Path | None, threads: int | None) -> Cascade:
    from stance_models.model_file import ModelFile

    return options.loader(base_dir, threads)(ModelFile.read(model))


def predict(
    pairs: Annotated[
        str, typer.Argument(help="JSON Lines or CSV of claim, text and perhaps title; or -.")
    ],
    fields: options.Map = None,
    encoding: options.Encoding = DEFAULT_ENCODING,
    model: options.Model = None,
    base_dir: options.BaseDir = None,
    threads: options.Threads = None,
) -> None:
    """Judge pairs of a claim and a text, with no database.

    Prints a line of JSON for each pair, in order, with its stance (agree, disagree, discuss or
    unrelated), confidence and evidence. A bad record gets a null stance and an error.
    """
    from stancewatch import intake

    intake.check_paths([pairs])
    how = intake.ReadOptions(None, encoding, options.mapping(fields))
    records, again = tee(intake.read_pairs(pairs, how))
    matches = _load(model, base_dir, threads).judge(
        (pair.claim, Article(pair.text, pair.title))
        for pair in again
        if not isinstance(pair, Reject)
    )
    judged: Counter[bool] = Counter()

    def answers() -> Iterator[dict[str, Any]]:
        for record in records:
            judged[not isinstance(record, Reject)] += 1
            if isinstance(record, Reject):
                log.warning("Rejected %s", record)
                yield {"stance": None, "confidence": None, "evidence": [], "error": str(record)}
            else:
                match = next(matches)
                names = ("stance", "confidence", "unsure", "relatedness", "evidence")
                yield {name: getattr(match, name) for name in names}

    # On one screen, a bar and the answers would overwrite each other.
    output.write_jsonl(answers() if sys.stdout.isatty() else terminal.counted(answers(), "Judging"))
    if judged.keys() == {False}:
        raise InputError("Every record was rejected.")


def evaluate(
    data: Annotated[
        Path | None,
        typer.Argument(
            help="An FNC-1 style folder, or JSON Lines of claim, text, stance and topic."
        ),
    ] = None,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="Score only the topics that `train` holds out.")
    ] = False,
    card: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a model card from the full table.")
    ] = None,
    model: options.Model = None,
    base_dir: options.BaseDir = None,
    threads: options.Threads = None,
) -> None:
    """Score the model on labelled pairs, as `run` would judge them.

    Prints F1 by class, macro-F1, the FNC score and the confusion matrix. Of a folder it reads the
    test files. Given the whole data folder, it prints the full table of measures; given
    nothing, the behavioural suite.
    """
    from stance_models.evaluation.report import report

    with terminal.progress() as progress:
        text = report(
            lambda: _load(model, base_dir, threads), data, progress, held_out=held_out, card=card
        )
    print(text)


def train(
    data: Annotated[
        list[Path],
        typer.Argument(help="FNC-1 style folders, or JSON Lines of claim, text, stance and topic."),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the model.")] = Path(
        "model.safetensors"
    ),
    base_dir: options.BaseDir = None,
    threads: options.Threads = None,
) -> None:
    """Train a model, for use with --model. Needs the train extra.

    Given the whole data folder, it follows the recipe of the shipped model. It keeps a
    checkpoint beside the output, and the same command resumes from it.
    """
    if not all(map(importlib.util.find_spec, ("sklearn", "torch", "transformers", "peft"))):
        raise StancewatchError('Training needs the train extra: pip install ".[train]" in a clone.')
    from stance_models.options import Options
    from stance_models.training.recipe import train as fit

    with terminal.progress() as progress:
        model = fit(data, out, Options(base_dir=base_dir, threads=threads), progress)
    print(f"Wrote model {model.version} to {out}.")
