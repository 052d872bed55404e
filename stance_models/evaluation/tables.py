"""Figures as tables, which read as plain text and as Markdown."""

from collections.abc import Sequence

from stance_models.evaluation import metrics
from stance_models.evaluation.measures import Answer, Measure, confusion_of


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths, strict=True))} |" for row in rows)


def measures_table(measures: Sequence[Measure]) -> str:
    rows = [["Measure", "Figure", "95% interval", "Target"]]
    for each in measures:
        bound = "at most" if each.at_most else "at least"
        target = f"{bound} {each.target:.2f}{', missed' * each.misses}" if each.target else ""
        rows.append(
            [each.name, f"{each.value:.3f}", "{:.2f} to {:.2f}".format(*each.interval), target]
        )
    return _table(rows)


def scores_text(answers: Sequence[Answer]) -> str:
    """The confusion matrix with each class's F1, then the overall scores."""
    matrix = confusion_of(answers)
    rows = [["True \\ answered", *metrics.CLASSES, "F1"]]
    for stance, counts, f1 in zip(
        metrics.CLASSES, matrix, metrics.f1_by_class(matrix), strict=True
    ):
        if counts.any():
            rows.append([stance, *(f"{count:.0f}" for count in counts), f"{f1:.3f}"])
    scores = f"Macro-F1 {metrics.macro_f1(matrix):.3f}, FNC score {metrics.fnc_score(matrix):.3f}"
    return f"{_table(rows)}\n\n{scores}, on {len(answers):,} pairs."
