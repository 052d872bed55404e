"""The model card, filled in from an evaluation."""

from pathlib import Path
from string import Template

from stance_models.evaluation.measures import Answer, Table, reliability_of
from stance_models.evaluation.metrics import Counts
from stance_models.evaluation.tables import measures_table, scores_text

_FEWEST_IN_BIN = 10


def write_card(path: Path, version: str, table: Table) -> None:
    """Write the card, and its plot beside it."""
    plot = path.with_name("reliability.svg")
    plot.write_text(_reliability_plot(reliability_of(table.calibrated)), "utf-8")
    template = Template(Path(__file__).with_name("card.md").read_text("utf-8"))
    text = template.substitute(
        version=version,
        measures=measures_table(table.measures),
        confusion=scores_text(table.fnc),
        plot=plot.name,
        failures=_failures(table.behaviour),
    )
    path.write_text(text, "utf-8")


def _failures(answers: list[Answer]) -> str:
    """The shortest case that the model gets wrong in each kind."""
    wrong = [each for each in answers if not each.is_right]
    wrong.sort(key=lambda each: len(each.example.article.content), reverse=True)
    shortest = {each.example.kind: each for each in wrong}
    return "\n".join(
        f"- **{kind.replace('_', ' ').capitalize()}.** The claim “{each.example.claim}” is "
        f"answered {each.stance}, not {each.example.stance}:\n"
        f"  > {' '.join(each.example.article.content.split())}"
        for kind, each in sorted(shortest.items())
    )


def _reliability_plot(bins: Counts) -> str:
    def x(confidence: float) -> str:
        return f"{60 + 300 * confidence:.0f}"

    def y(right: float) -> str:
        return f"{320 - 300 * right:.0f}"

    axes_and_diagonal = f"M{x(0)} {y(1)}V{y(0)}H{x(1)}M{x(0)} {y(0)}L{x(1)} {y(1)}"
    shapes = [f'<path d="{axes_and_diagonal}" fill="none" stroke="grey"/>']
    for tick in (0, 0.25, 0.5, 0.75, 1):
        shapes.append(f'<text x="{x(tick)}" y="338">{tick}</text>')
        shapes.append(f'<text x="42" y="{y(tick)}">{tick}</text>')
    for count, confidence, right in bins.T[bins[0] >= _FEWEST_IN_BIN]:
        across, up = x(confidence / count), y(right / count)
        shapes.append(f'<circle cx="{across}" cy="{up}" r="5" fill="steelblue"/>')
        shapes.append(f'<text x="{across}" y="{up}" dy="18" font-size="10">{count:.0f}</text>')
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" width="390" height="370" font-size="12"',
            ' font-family="sans-serif" text-anchor="middle">',
            '<rect width="100%" height="100%" fill="white"/>',
            *shapes,
            '<text x="210" y="360">Confidence (beneath each point, its number of pairs)</text>',
            '<text transform="translate(16 170) rotate(-90)">Share that is right</text>',
            "</svg>\n",
        ]
    )
