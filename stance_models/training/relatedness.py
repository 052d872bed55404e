"""Fit the relatedness stage on every claim against every article that it could meet."""

import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from stance_models.candidates import ClaimIndex, ClaimTerms
from stance_models.embedding import Embedder
from stance_models.evaluation.data import Example
from stance_models.relatedness import SCREEN_LOGIT, Floats, Scorer, lexical_features
from stance_models.sentences import Sentences
from stance_models.terms import TermCounts, TermTable
from stance_models.training.sources import Source
from stance_models.vocabulary import Article, ModelError, Stance

# A denial uses other words than its claim, and is the costliest pair to miss.
_DENIAL_WEIGHT = 3


@dataclass(frozen=True)
class Candidates:
    """One article, and the claims that pass the first stage against it."""

    sentences: Sentences
    claims: list[ClaimTerms]
    features: Floats
    related: NDArray[np.bool_]
    weights: Floats


def fit_relatedness(
    sources: list[Source], rarities: TermTable, embedder: Embedder
) -> tuple[Scorer, Scorer]:
    """Return the screen, and the scorer of what it lets through."""
    groups = [
        group
        for source in sources
        if source.negatives
        for group in find_candidates(source.training, rarities, source.draws**0.5)
    ]
    features = np.concatenate([group.features for group in groups])
    related = np.concatenate([group.related for group in groups])
    weights = np.concatenate([group.weights for group in groups])
    screen = fit_scorer(features, related, weights)

    passed = [screen.logits(group.features) > SCREEN_LOGIT for group in groups]
    likeness = np.concatenate(
        [
            embedder.features([group.claims[at] for at in np.flatnonzero(kept)], group.sentences)
            for group, kept in zip(groups, passed, strict=True)
            if kept.any()
        ]
    )
    kept = np.concatenate(passed)
    return screen, fit_scorer(np.hstack([features[kept], likeness]), related[kept], weights[kept])


def find_candidates(examples: list[Example], rarities: TermTable, say: float) -> list[Candidates]:
    """The related pairs, weighing `say` in all, and pairs across topics at their natural rate."""
    related = [example for example in examples if example.stance is not Stance.UNRELATED]
    claims = {example.claim: example.topic for example in related}
    stances: dict[Article, dict[str, Stance]] = defaultdict(dict)
    for example in related:
        stances[example.article][example.claim] = example.stance
    topics = {example.article: example.topic for example in related}
    sizes = Counter(example.topic for example in related)
    unit = say / sum(size**0.5 for size in sizes.values()) if related else 0

    index = ClaimIndex(list(claims), rarities)
    found = index.candidates([TermCounts.of_article(article) for article in stances])
    groups = []
    for (article, known), positions in zip(stances.items(), found, strict=True):
        met = [index.claims[position] for position in positions]
        met = [each for each in met if each.text in known or claims[each.text] != topics[article]]
        if not met:
            continue
        sentences = Sentences.of(article)
        is_related = np.array([claim.text in known for claim in met])
        denied = np.array([known.get(claim.text) is Stance.DISAGREE for claim in met])
        # Large topics would otherwise drown the rest.
        weights = np.array([(sizes[claims[c.text]] * sizes[topics[article]]) ** -0.25 for c in met])
        weights *= unit * np.where(denied, _DENIAL_WEIGHT, 1)
        features = lexical_features(met, sentences, rarities)
        groups.append(Candidates(sentences, met, features, is_related, weights))
    return groups


def fit_scorer(features: Floats, related: NDArray[np.bool_], weights: Floats) -> Scorer:
    if related.all() or not related.any():
        raise ModelError("Training needs related pairs on several topics.")
    scaler = StandardScaler().fit(features)
    network = MLPClassifier(
        (32,), alpha=0.02, batch_size=min(512, len(features)), max_iter=40, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(scaler.transform(features), related, sample_weight=weights / weights.mean())
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    hidden_bias = network.intercepts_[0] - scaler.mean_ @ hidden
    return Scorer(hidden, hidden_bias, network.coefs_[1][:, 0], network.intercepts_[1])
