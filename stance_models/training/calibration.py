"""Fit the thresholds and confidences on held-out topics, through the model as it is served."""

import random
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from stance_models.cascade import Cascade
from stance_models.decision import Calibration, relatedness_votes, stance_logits
from stance_models.relatedness import Floats, longness
from stance_models.training.sources import Source
from stance_models.vocabulary import STANCES, Progress, Stance

_MOST_CLAIMS = 200
_FEWEST = 20
_RESTRAINT = 0.005

UNCALIBRATED = Calibration(
    np.ones(2), np.zeros(1), np.array([[1.0, 0, 0, 0]] * 2), np.array([0.75])
)


@dataclass(frozen=True)
class Scored:
    """A held-out pair that reached the stance stage."""

    length: int
    relatedness: float
    logits: Floats
    stance: Stance


def score_held_out(cascade: Cascade, source: Source) -> list[Scored]:
    """The source's held-out pairs, and its held-out claims against every other topic's articles."""
    related = [each for each in source.held_out if each.stance is not Stance.UNRELATED]
    written = [each for each in source.held_out if each.kind == "other"]
    topics = {each.claim: each.topic for each in related + written}
    claims = random.Random(0).sample(sorted(topics), min(len(topics), _MOST_CLAIMS))
    labelled = [each for each in related + written if each.claim in claims]
    readings = cascade.read_pairs([(each.claim, each.article) for each in labelled])
    stances = [each.stance for each in labelled]

    if not written:
        known = [each for each in source.training if each.stance is not Stance.UNRELATED] + related
        articles = {each.article: each.topic for each in known}
        across = {
            (claim, article)
            for claim, text in enumerate(claims)
            for article, topic in enumerate(articles.values())
            if topic != topics[text]
        }
        readings += cascade.read(cascade.index(claims), list(articles), only=across)
        stances += [Stance.UNRELATED] * (len(readings) - len(stances))
    return [
        Scored(reading.length, reading.relatedness, reading.logits, stance)
        for reading, stance in zip(readings, stances, strict=True)
        if reading and reading.logits is not None
    ]


def calibrate(cascade: Cascade, sources: list[Source], progress: Progress) -> Calibration:
    scored = []
    for done, source in enumerate(sources):
        progress("Calibrating", done, len(sources))
        scored.append(score_held_out(cascade, source))
    return fit_calibration([each for each in scored if each])


def fit_calibration(by_source: list[list[Scored]]) -> Calibration:
    """Each source has an equal say, and what has too few examples is left as it was."""
    scored = [each for source in by_source for each in source]
    weights = np.array([1 / len(source) for source in by_source for _ in source])
    related = np.array([each.stance in STANCES for each in scored], np.bool_)
    calibration = UNCALIBRATED
    if min(related.sum(), (~related).sum()) >= _FEWEST:
        votes = np.array([relatedness_votes(each.relatedness, each.logits) for each in scored])
        model = LogisticRegression().fit(votes, related, sample_weight=weights / weights.mean())
        calibration = replace(calibration, vote_weights=model.coef_[0], vote_bias=model.intercept_)
    if min(sum(each.stance is stance for each in scored) for stance in STANCES) >= _FEWEST:
        stances = _fit_stances([x for x in scored if x.stance in STANCES], weights[related])
        calibration = replace(calibration, stances=stances)
    return calibration


def _fit_stances(scored: list[Scored], weights: Floats) -> Floats:
    logits = np.array([each.logits for each in scored])
    long = np.array([[longness(each.length)] for each in scored])
    answers = np.arange(len(scored)), [STANCES.index(each.stance) for each in scored]
    start = UNCALIBRATED.stances

    def loss(change: Floats) -> float:
        shifted = stance_logits(logits, long, start + change.reshape(start.shape))
        likelihood = np.average(log_softmax(shifted, axis=1)[answers], weights=weights)
        return float(_RESTRAINT * np.square(change).sum() - likelihood)

    fitted: Floats = start + minimize(loss, np.zeros(start.size)).x.reshape(start.shape)
    return fitted
