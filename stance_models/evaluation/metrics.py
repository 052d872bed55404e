"""Scores, and how far they could move on other topics."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from stance_models.vocabulary import Stance

type Counts = NDArray[np.float64]

CLASSES = list(Stance)
_BINS = 10
_RESAMPLES = 1000


def confusion(gold: Sequence[Stance], predicted: Sequence[Stance]) -> Counts:
    """A row for each true stance and a column for each predicted one, in `Stance`'s order."""
    matrix = np.zeros((len(CLASSES), len(CLASSES)))
    for truth, answer in zip(gold, predicted, strict=True):
        matrix[CLASSES.index(truth), CLASSES.index(answer)] += 1
    return matrix


def share(part: float, whole: float) -> float:
    return float(part / whole) if whole else float("nan")


def f1_by_class(matrix: Counts) -> Counts:
    scores: Counts = 2 * matrix.diagonal() / np.maximum(matrix.sum(axis=0) + matrix.sum(axis=1), 1)
    return scores


def macro_f1(matrix: Counts) -> float:
    """Over the classes that the data has. An answer outside them still counts as a miss."""
    return float(f1_by_class(matrix)[matrix.sum(axis=1) > 0].mean())


def fnc_score(matrix: Counts) -> float:
    """A quarter for telling related from unrelated, and the rest for the stance."""
    related = matrix[:3, :3]
    earned = 0.25 * (related.sum() + matrix[3, 3]) + 0.75 * related.trace()
    return share(earned, matrix[:3].sum() + 0.25 * matrix[3].sum())


def reliability(confidences: Sequence[float], right: Sequence[bool]) -> Counts:
    """For each tenth of confidence: the answers, their summed confidence, and the right ones."""
    bins = np.minimum(np.array(confidences) * _BINS, _BINS - 1).astype(np.intp)
    sums = [np.bincount(bins, weights, _BINS) for weights in (None, confidences, right)]
    return np.array(sums, np.float64)


def calibration_error(bins: Counts) -> float:
    return share(np.abs(bins[1] - bins[2]).sum(), bins[0].sum())


def interval(by_topic: Counts, score: Callable[[Counts], float]) -> tuple[float, float]:
    """The middle 95% of a score of summed counts, when whole topics are drawn with replacement."""
    rng = np.random.default_rng(0)
    draws = rng.integers(len(by_topic), size=(_RESAMPLES, len(by_topic)))
    low, high = np.nanpercentile([score(by_topic[each].sum(axis=0)) for each in draws], [2.5, 97.5])
    return float(low), float(high)
