"""The `stancewatch` command. Commands import what they need as they run, so `--help` is quick."""

import io
import sys
from typing import Annotated

import typer

from stance_models.vocabulary import ModelError
from stancewatch.cli import inspection, models, tallies, terminal
from stancewatch.events import StancewatchError

app = typer.Typer(
    help="Tally which articles agree with, deny or only discuss the claims that you track.",
    epilog="Start with: stancewatch run --claims claims.csv --articles articles.jsonl",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for _command in (
    tallies.run,
    tallies.tally,
    tallies.export,
    inspection.why,
    inspection.dead_letters,
    inspection.check,
    models.predict,
    models.evaluate,
    models.train,
):
    app.command(context_settings={"auto_envvar_prefix": "STANCEWATCH"})(_command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"stancewatch {version('stancewatch')}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    terminal.start_logging()


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Data is UTF-8 with its own line ends, whatever the locale and system.
        sys.stdout.reconfigure(encoding="utf-8", newline="")
    try:
        app(prog_name="stancewatch")
    except (StancewatchError, ModelError, OSError, UnicodeError) as error:
        sys.exit(f"Error: {terminal.printable(str(error))}")
