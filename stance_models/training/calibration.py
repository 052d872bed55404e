"""Fit the thresholds and confidences on held-out topics, through the model as it is served."""

from dataclasses import dataclass

import numpy as np

from stance_models.cascade import Cascade
from stance_models.decision import Calibration
from stance_models.relatedness import Floats
from stance_models.training.sources import Source
from stance_models.vocabulary import Stance

UNCALIBRATED = Calibration(np.ones(2), np.zeros(1), np.ones(1), np.zeros(3), np.array([0.75]))


@dataclass(frozen=True)
class Scored:
    """A held-out pair that reached the stance stage."""

    relatedness: float
    logits: Floats
    stance: Stance


def score_held_out(cascade: Cascade, source: Source) -> list[Scored]:
    """The source's held-out pairs, and its held-out claims against every other topic's articles."""
    labelled = [
        each for each in source.held_out if each.stance is not Stance.UNRELATED or each.kind
    ]
    readings = cascade.read_pairs([(each.claim, each.article) for each in labelled])
    stances = [each.stance for each in labelled]

    claims = {each.claim: each.topic for each in labelled}
    articles = {
        each.article: each.topic
        for each in source.training + labelled
        if each.stance is not Stance.UNRELATED
    }
    across = {
        (claim, article)
        for claim, topic in enumerate(claims.values())
        for article, its_topic in enumerate(articles.values())
        if topic != its_topic
    }
    if not any(each.kind for each in labelled):
        readings += cascade.read(cascade.index(list(claims)), list(articles), only=across)
    stances += [Stance.UNRELATED] * (len(readings) - len(stances))
    return [
        Scored(reading.relatedness, reading.logits, stance)
        for reading, stance in zip(readings, stances, strict=True)
        if reading and reading.logits is not None
    ]
