"""An evaluation, from data to text."""

from collections.abc import Callable
from pathlib import Path

from stance_models.cascade import Cascade
from stance_models.evaluation.card import write_card
from stance_models.evaluation.data import is_data_root, read_examples
from stance_models.evaluation.measures import BEHAVIOUR, answer, kind_measures, measure_all
from stance_models.evaluation.splits import split
from stance_models.evaluation.tables import measures_table, scores_text
from stance_models.vocabulary import ModelError, Progress


def report(
    load: Callable[[], Cascade],
    data: Path | None,
    progress: Progress,
    *,
    held_out: bool = False,
    card: Path | None = None,
) -> str:
    """Score a set of pairs, the whole data folder, or with no data the behavioural suite."""
    if card and not (data and is_data_root(data) and card.parent.is_dir()):
        raise ModelError("A model card needs the whole data folder, and a folder to be written in.")
    if data and is_data_root(data):
        cascade = load()
        table = measure_all(cascade, data, progress, held_out=held_out)
        if card:
            write_card(card, cascade.version, table)
        return f"{measures_table(table.measures)}\n\nOn FNC-1:\n\n{scores_text(table.fnc)}"

    examples = read_examples(data or BEHAVIOUR, "train" if held_out else "test")
    if held_out and not (examples := split(examples)[1]):
        raise ModelError(f"No topic of {data} is held out.")
    answers = answer(load(), examples, progress, "Judging")
    by_kind = list(kind_measures(answers))
    return scores_text(answers) + (f"\n\n{measures_table(by_kind)}" if by_kind else "")
