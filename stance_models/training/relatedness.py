"""Fit the relatedness stage on every claim against every article that it could meet."""

import random
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from stance_models.candidates import ClaimIndex, ClaimTerms
from stance_models.embedding import Embedder
from stance_models.features import lexical_features
from stance_models.lexicon import Lexicon
from stance_models.relatedness import SCREEN_LOGIT, Floats, Scorer, passing
from stance_models.sentences import Sentences
from stance_models.terms import TermCounts, TermTable
from stance_models.training.sources import Source
from stance_models.vocabulary import Article, ModelError, Stance

# A denial uses other words than its claim, and is the costliest pair to miss.
_DENIAL_WEIGHT = 3
_ARTICLES_FOR_STRANGERS = 350
_STRANGER_WEIGHT = 0.05
_TOO_FEW = "Training needs related pairs on several topics."


@dataclass(frozen=True)
class _Candidates:
    """One article, and the claims that pass the first stage against it."""

    sentences: Sentences
    claims: list[ClaimTerms]
    related: NDArray[np.bool_]
    weights: Floats


def fit_relatedness(
    sources: list[Source], rarities: TermTable, lexicon: Lexicon, embedder: Embedder
) -> tuple[Scorer, Scorer]:
    """Return the screen, and the scorer of what it lets through."""
    groups = [group for each in sources if each.negatives for group in _candidates(each, rarities)]
    if not groups:
        raise ModelError(_TOO_FEW)
    rows = [lexical_features(x.claims, x.sentences, rarities, lexicon) for x in groups]
    features = np.concatenate(rows)
    related = np.concatenate([group.related for group in groups])
    weights = np.concatenate([group.weights for group in groups])
    screen = _fit(features, related, weights)

    passed = [
        passing(screen.logits(its_rows), SCREEN_LOGIT, len(group.sentences.terms))
        for group, its_rows in zip(groups, rows, strict=True)
    ]
    likeness = [
        embedder.features([group.claims[at] for at in np.flatnonzero(kept)], group.sentences)
        for group, kept in zip(groups, passed, strict=True)
        if kept.any()
    ]
    kept = np.concatenate(passed)
    features = np.hstack([features[kept], np.concatenate(likeness)])
    return screen, _fit(features, related[kept], weights[kept])


def _candidates(source: Source, rarities: TermTable) -> Iterator[_Candidates]:
    """The related pairs, pairs across topics at their natural rate, and the strangers."""
    related = [example for example in source.training if example.stance is not Stance.UNRELATED]
    stances = {(example.claim, example.article): example.stance for example in related}
    claims = {example.claim: example.topic for example in related}
    articles = {example.article: example.topic for example in related}
    sizes = Counter(example.topic for example in related)
    unit = source.draws**0.5 / max(sum(size**0.5 for size in sizes.values()), 1)

    def weigh(claim: str, article: Article) -> tuple[bool, float]:
        stance = stances.get((claim, article))
        if stance is None and claims[claim] == articles[article]:
            return False, 0
        # Large topics would otherwise drown the rest.
        weight = unit * (sizes[claims[claim]] * sizes[articles[article]]) ** -0.25
        return stance is not None, weight * (_DENIAL_WEIGHT if stance is Stance.DISAGREE else 1)

    yield from _meet(ClaimIndex(list(claims), rarities), list(articles), weigh)
    some = random.Random(0).sample(list(articles), min(len(articles), _ARTICLES_FOR_STRANGERS))
    yield from _meet(
        ClaimIndex(source.strangers, rarities), some, lambda *_: (False, _STRANGER_WEIGHT)
    )


def _meet(
    index: ClaimIndex, articles: list[Article], weigh: Callable[[str, Article], tuple[bool, float]]
) -> Iterator[_Candidates]:
    """`weigh` says whether a pair is related, and its weight, which is 0 if that is unknown."""
    found = index.candidates([TermCounts.of_article(article) for article in articles])
    for article, positions in zip(articles, found, strict=True):
        met = [(index.claims[at], *weigh(index.claims[at].text, article)) for at in positions]
        if known := [each for each in met if each[2]]:
            claims, related, weights = zip(*known, strict=True)
            sentences = Sentences.of(article)
            yield _Candidates(sentences, list(claims), np.array(related), np.array(weights))


def _fit(features: Floats, related: NDArray[np.bool_], weights: Floats) -> Scorer:
    if related.all() or not related.any():
        raise ModelError(_TOO_FEW)
    scaler = StandardScaler().fit(features)
    network = MLPClassifier(
        (32,), alpha=0.02, batch_size=min(512, len(features)), max_iter=40, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(scaler.transform(features), related, sample_weight=weights / weights.mean())
    hidden = network.coefs_[0] / scaler.scale_[:, None]
    hidden_bias = network.intercepts_[0] - scaler.mean_ @ hidden
    return Scorer(hidden, hidden_bias, network.coefs_[1][:, 0], network.intercepts_[1])
