"""Fit the thresholds and confidences on held-out topics, through the model as it is served."""

import random
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from stance_models.cascade import Cascade
from stance_models.decision import Calibration, relatedness_votes
from stance_models.relatedness import Floats
from stance_models.training.sources import Source
from stance_models.vocabulary import STANCES, Progress, Stance

_MOST_CLAIMS = 200
_FEWEST = 20
# Many pairs across topics are on one event, so the labels overstate how often a match is wrong.
_MISS_COST = 2

UNCALIBRATED = Calibration(np.ones(2), np.zeros(1), np.ones(1), np.zeros(3), np.array([0.75]))


@dataclass(frozen=True)
class Scored:
    """A held-out pair that reached the stance stage."""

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
        Scored(reading.relatedness, reading.logits, stance)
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
        weighted = weights / weights.mean() * np.where(related, _MISS_COST, 1)
        model = LogisticRegression().fit(votes, related, sample_weight=weighted)
        calibration = replace(calibration, vote_weights=model.coef_[0], vote_bias=model.intercept_)
    if min(sum(each.stance is stance for each in scored) for stance in STANCES) >= _FEWEST:
        scale, bias = _fit_stances([x for x in scored if x.stance in STANCES], weights[related])
        calibration = replace(calibration, stance_scale=scale, stance_bias=bias)
    return calibration


def _fit_stances(scored: list[Scored], weights: Floats) -> tuple[Floats, Floats]:
    """One temperature, and a bias for each stance."""
    logits = np.array([each.logits[:3] for each in scored])
    answers = np.arange(len(scored)), [STANCES.index(each.stance) for each in scored]

    def loss(fitted: Floats) -> float:
        likelihoods = log_softmax(logits * fitted[0] + np.append(fitted[1:], 0), axis=1)[answers]
        return -float(np.average(likelihoods, weights=weights))

    fitted = minimize(loss, np.array([1.0, 0, 0])).x
    return fitted[:1], np.append(fitted[1:], 0)
