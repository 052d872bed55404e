"""The main job and its results: `run`, `tally` and `export`."""

import logging
from collections import Counter
from enum import StrEnum
from itertools import chain
from typing import TYPE_CHECKING, Annotated

import typer

from stancewatch.cli import options, output, terminal
from stancewatch.cli.summary import summarise
from stancewatch.events import InputError, Outcome
from stancewatch.settings import DEFAULT_DB, DEFAULT_ENCODING

if TYPE_CHECKING:
    from stancewatch.pipeline.work import Worker
    from stancewatch.store.database import Database

log = logging.getLogger(__name__)


class TallyFormat(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"


class ExportFormat(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"


_TallyAs = Annotated[
    TallyFormat,
    typer.Option("--format", envvar="STANCEWATCH_FORMAT", help="How to print the tallies."),
]


def run(
    claims: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Claims to track: a file, a folder or -. Repeatable."),
    ] = None,
    articles: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="Articles: a file, a folder or -. Repeatable."),
    ] = None,
    db: options.Db = DEFAULT_DB,
    form: _TallyAs = TallyFormat.TABLE,
    source: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The articles' source, within which an id names one."),
    ] = None,
    fields: options.Map = None,
    encoding: options.Encoding = DEFAULT_ENCODING,
    model: options.Model = None,
    base_dir: options.BaseDir = None,
    threads: options.Threads = None,
) -> None:
    """Take in claims and articles, match them, and print the tallies.

    Claims and articles may come in separate runs, in either order. Nothing is counted twice, so
    after an interruption give the same command again. A bad record becomes a dead letter, and
    the rest goes on.
    """
    from stance_models.model_file import ModelFile
    from stancewatch import intake
    from stancewatch.pipeline import failures
    from stancewatch.pipeline.accept import accept_all
    from stancewatch.pipeline.models import install
    from stancewatch.pipeline.work import Worker
    from stancewatch.store.database import Database

    claims, articles = claims or [], articles or []
    if (claims + articles).count("-") > 1:
        raise InputError("Standard input (-) can be read only once.")
    intake.check_paths(claims + articles)
    how = intake.ReadOptions(source, encoding, options.mapping(fields))
    model_file, load = ModelFile.read(model), options.loader(base_dir, threads)
    if model:
        failures.prove(load(model_file))

    outcomes: Counter[Outcome] = Counter()
    with Database(db, create=bool(claims or articles)) as database:
        install(database, model_file, chosen=model is not None)
        inputs = (
            ("Claims", intake.read_claims, claims),
            ("Articles", intake.read_articles, articles),
        )
        for name, read, paths in inputs:
            if paths:
                events = chain.from_iterable(read(path, how) for path in paths)
                receipts = accept_all(database, terminal.counted(events, f"Reading {name.lower()}"))
                outcomes += summarise(name, receipts)
        _work(Worker(database, load))
        if outcomes.keys() == {Outcome.REJECTED}:
            raise InputError("Every record was rejected.")
        _print_tallies(database, form)


def _work(worker: Worker) -> None:
    with terminal.progress() as report:
        total = 0
        for backlog in worker.drain():
            total = max(total, backlog)
            report("Matching articles", total - backlog, total)


def tally(db: options.Db = DEFAULT_DB, form: _TallyAs = TallyFormat.TABLE) -> None:
    """Print how many articles agree with, deny or discuss each claim."""
    from stancewatch.store.database import Database

    with Database(db, create=False) as database:
        _print_tallies(database, form)


def _print_tallies(database: Database, form: TallyFormat) -> None:
    from stancewatch.store import tallies

    with database.read() as db:
        match form:
            case TallyFormat.TABLE:
                output.write_tally_table(tallies.rows(db))
            case TallyFormat.JSONL:
                output.write_jsonl(map(output.as_record, tallies.rows(db)))
            case TallyFormat.CSV:
                output.write_tally_csv(tallies.rows(db))
    _warn_if_unfinished(database)


def _warn_if_unfinished(database: Database) -> None:
    from stancewatch.store import tasks

    with database.read() as db:
        if tasks.remain(db):
            log.warning("Matching is unfinished, so these counts may change. `run` finishes it.")


def export(
    db: options.Db = DEFAULT_DB,
    claim: Annotated[str | None, typer.Option(metavar="ID", help="Only this claim.")] = None,
    form: Annotated[
        ExportFormat,
        typer.Option(
            "--format", envvar="STANCEWATCH_FORMAT", help="CSV adds an empty column for labels."
        ),
    ] = ExportFormat.JSONL,
) -> None:
    """Print each counted article with its stance and the evidence."""
    from stancewatch.store import claims, exports
    from stancewatch.store.database import Database

    with Database(db, create=False) as database:
        with database.read() as snapshot:
            rows = exports.rows(snapshot, claims.named(snapshot, claim) if claim else None)
            if form is ExportFormat.CSV:
                output.write_export_csv(rows)
            else:
                output.write_jsonl(map(output.as_record, rows))
        _warn_if_unfinished(database)
