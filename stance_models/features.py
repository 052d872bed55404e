"""What a claim and an article have in common, as numbers for the relatedness stage.

No feature names a term, so they hold for subjects that training never saw.
"""

import itertools
from collections.abc import Sequence

import numpy as np

from stance_models.candidates import ClaimTerms
from stance_models.lexicon import VECTOR_LENGTH, Lexicon
from stance_models.relatedness import Floats
from stance_models.sentences import Sentences, pairs_of
from stance_models.terms import TermTable, positions

_LEAD_TERMS = 60
_CELLS_AT_ONCE = 250_000


def lexical_features(
    claims: Sequence[ClaimTerms], sentences: Sentences, rarities: TermTable, lexicon: Lexicon
) -> Floats:
    """A row for each claim."""
    article = _Article(sentences, rarities, lexicon)
    at_once = 1 + _CELLS_AT_ONCE // (len(sentences) + len(article.terms))
    groups = itertools.batched(claims, at_once, strict=False)
    return np.concatenate([_Comparison(group, article, lexicon).features() for group in groups])


class _Article:
    """Its distinct terms. `counts`, `first_at` and `tf_idf` end with an entry for all others."""

    def __init__(self, sentences: Sentences, rarities: TermTable, lexicon: Lexicon) -> None:
        self.sentences = sentences
        self.length = len(sentences.terms)
        self.neighbours = np.unique(pairs_of(sentences.terms))
        self.terms, first_at, counts = np.unique(
            sentences.terms, return_index=True, return_counts=True
        )
        weights = np.log1p(counts) * rarities[self.terms]
        self.counts = np.append(counts, 0)
        self.first_at = np.append(first_at, np.inf)
        self.tf_idf = np.append(_unit(weights), 0)

        vectors = lexicon[self.terms].vectors
        self.meaning = _unit(np.einsum("t,td->d", weights, vectors))
        self.lead_meaning = _unit(np.einsum("t,td->d", weights / (1 + first_at / 20), vectors))
        self.vectors = vectors[weights > 0]


class _Comparison:
    """Some claims against one article. Each array has an entry for each term of each claim."""

    def __init__(self, claims: Sequence[ClaimTerms], article: _Article, lexicon: Lexicon) -> None:
        self.claims, self.article = claims, article
        self.sizes = np.array([len(claim.ids) for claim in claims])
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.shares = np.concatenate([claim.shares for claim in claims])
        self.rarity = np.concatenate([claim.rarity for claim in claims])
        ids = np.concatenate([claim.ids for claim in claims])
        self.entries = lexicon[ids]
        self.distinct, self.firsts, self.columns = np.unique(
            ids, return_index=True, return_inverse=True
        )
        self.at = positions(article.terms, ids)
        self.found = self.at >= 0

    def features(self) -> Floats:
        sizes = np.log(self.sizes.clip(2, 20))
        length = np.full(len(sizes), np.log(np.clip(self.article.length, 8, 1500)))
        columns = *self._shared(), *self._placed(), *self._telling(), *self._alike(), sizes, length
        return np.column_stack(columns)

    def _sum(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.starts, axis=-1)

    def _max(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.starts)

    def _shared(self) -> list[Floats]:
        """How much of the claim the article holds, and how much it makes of it."""
        counts, tf_idf = self.article.counts[self.at], self.article.tf_idf[self.at]
        return [
            self._sum(self.shares * self.found),
            self._sum(self.shares * counts / (counts + 2)),
            self._sum(self.rarity * tf_idf) / np.sqrt(self._sum(self.rarity**2)),
            self._max(tf_idf),
            self._max(self.shares * ~self.found),
            np.log1p(self._sum(self.rarity * self.found)),
            np.log1p(self._sum(self.found.astype(np.float64))),
        ]

    def _placed(self) -> list[Floats]:
        """Whether the shared terms come early, and stand together."""
        first_at = self.article.first_at[self.at]
        in_sentence = self.article.sentences.holding(self.distinct)[:, self.columns]
        in_window = in_sentence.copy()
        in_window[1:] |= in_sentence[:-1]
        in_window[:-1] |= in_sentence[1:]
        by_sentence = self._sum(in_sentence * self.shares)
        neighbours = np.concatenate([claim.neighbours for claim in self.claims])
        owners = np.repeat(np.arange(len(self.claims)), [len(x.neighbours) for x in self.claims])
        kept = positions(self.article.neighbours, neighbours) >= 0
        return [
            self._sum(self.shares * (first_at < _LEAD_TERMS)),
            self._sum(self.shares / (1 + first_at / _LEAD_TERMS)),
            by_sentence.max(axis=0),
            self._sum(in_window * self.shares).max(axis=0),
            (by_sentence > 0.2).mean(axis=0),
            np.bincount(owners, kept, len(self.claims)) / self.sizes,
        ]

    def _telling(self) -> list[Floats]:
        """How unlikely the shared terms are by chance, and whether the claim's names are there."""
        surprisal = self.entries.surprisal
        rate = self.article.counts[self.at] / (self.article.length + 20)
        lift = np.log1p(rate * np.exp(surprisal))
        names = self.entries.namehood**2 * surprisal / 10
        return [
            self._sum(lift) / self.sizes,
            np.log1p(self._sum(lift)),
            self._max(lift),
            self._max(surprisal * ~self.found),
            self._sum(surprisal) / self.sizes,
            np.log1p(self._sum(names * self.found)),
            np.log1p(self._sum(names * ~self.found)),
        ]

    def _alike(self) -> list[Floats]:
        """Whether the article has words like the claim's, by their vectors."""
        vectors = self.entries.vectors
        meaning = _unit(np.add.reduceat(vectors * self.shares[:, None], self.starts))
        likeness = vectors[self.firsts] @ self.article.vectors.T
        nearest = likeness.max(axis=1, initial=0)[self.columns] / VECTOR_LENGTH**2
        missing = self.shares * ~self.found
        return [
            (meaning * self.article.meaning).sum(axis=1),
            (meaning * self.article.lead_meaning).sum(axis=1),
            self._sum(missing * nearest**2),
            self._sum(missing * nearest) / (self._sum(missing) + 0.05),
        ]


def _unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True))
    unit: Floats = vectors / np.maximum(lengths, 1e-9)
    return unit
