"""Look into the database: `why`, `dead-letters` and `check`."""

from itertools import chain
from typing import Annotated

import typer

from stancewatch.cli import options, output, terminal
from stancewatch.events import StancewatchError
from stancewatch.settings import DEFAULT_DB


def why(
    url: Annotated[str, typer.Argument(help="The article's address, in any form, or its id.")],
    claim: Annotated[
        str | None, typer.Option(metavar="ID", help="Also say where it stopped for this claim.")
    ] = None,
    db: options.Db = DEFAULT_DB,
    base_dir: options.BaseDir = None,
) -> None:
    """Say what became of an article."""
    from stancewatch.pipeline.why import why as explain
    from stancewatch.pipeline.work import Worker
    from stancewatch.store.database import Database

    with Database(db, create=False) as database, database.read() as snapshot:
        worker = Worker(database, options.loader(base_dir, 1))
        for line in explain(snapshot, url, claim, lambda: worker.matcher().cascade):
            print(terminal.printable(line))


def dead_letters(db: options.Db = DEFAULT_DB) -> None:
    """List the rejected records, as JSON Lines.

    Each has its file, line, reason and content. Mend them and give them to `run` again.
    """
    from stancewatch.store import dead_letters as letters
    from stancewatch.store.database import Database

    with Database(db, create=False) as database, database.read() as snapshot:
        output.write_jsonl(
            {
                "kind": letter.kind,
                "origin": letter.origin,
                "line": letter.line,
                "reason": letter.reason,
                "rejected_at": letter.created_at.isoformat(),
                "record": letter.raw.decode(errors="backslashreplace"),
            }
            for letter in letters.listed(snapshot)
        )


def check(
    db: options.Db = DEFAULT_DB,
    deep: Annotated[bool, typer.Option("--deep", help="Match every pair again too.")] = False,
    base_dir: options.BaseDir = None,
    threads: options.Threads = None,
) -> None:
    """Recount every tally, and exit 1 if any differs."""
    from stancewatch.pipeline.check import check_claims, check_results
    from stancewatch.pipeline.work import Worker
    from stancewatch.store.database import Database

    with Database(db, create=False) as database:
        with database.read() as snapshot:
            by_claim = list(terminal.counted(check_claims(snapshot), "Recounting claims"))
        faults = list(chain.from_iterable(by_claim))
        if deep:
            worker = Worker(database, options.loader(base_dir, threads))
            checks = check_results(database, worker.matcher())
            faults += chain.from_iterable(terminal.counted(checks, "Matching batches again"))
    for fault in faults:
        print(terminal.printable(fault))
    if faults:
        raise StancewatchError(f"The check found {len(faults):,} differences.")
    matched = ", and matching again changes no result" * deep
    print(f"All {len(by_claim):,} tallies equal a recount{matched}.")
