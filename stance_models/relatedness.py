"""The second stage: is the article about the claim at all?

A small network screens each candidate on the terms that it shares. A second one adds the
likeness of two sentence embeddings, which is too dear to compute for every candidate.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stance_models.candidates import ClaimTerms
from stance_models.sentences import Sentences, pairs_of
from stance_models.terms import TermTable, positions

type Floats = NDArray[np.float64]

SCREEN_LOGIT = -4.5
"""About one chance in a hundred: below this, a candidate goes no further."""
READ_LOGIT = -3.0
"""One chance in twenty: below this, the stance stage does not read the pair."""

_LEAD_TERMS = 60
_CLAIMS_AT_ONCE = 128


@dataclass(frozen=True, slots=True)
class Scorer:
    """A network with one hidden layer, fitted by scikit-learn and kept as plain arrays."""

    hidden_weights: Floats
    hidden_bias: Floats
    weights: Floats
    bias: Floats

    def logits(self, features: Floats) -> Floats:
        # Unlike BLAS, einsum sums each row in the same order whatever rows stand beside it.
        hidden = np.einsum("pf,fh->ph", features, self.hidden_weights) + self.hidden_bias
        logits: Floats = np.einsum("ph,h->p", np.maximum(hidden, 0), self.weights) + self.bias
        return logits


def lexical_features(
    claims: Sequence[ClaimTerms], sentences: Sentences, rarities: TermTable
) -> Floats:
    """A row for each claim. No feature names a term, so they hold for subjects never seen."""
    terms, first_at, counts = np.unique(sentences.terms, return_index=True, return_counts=True)
    # Each array gets a last entry for the terms that the article lacks.
    counts = np.append(counts, 0)
    first_at = np.append(first_at, np.inf)
    vector = np.log1p(counts) * np.append(rarities[terms], 0)
    vector /= max(np.sqrt(np.square(vector).sum()), 1e-9)
    neighbours = np.unique(pairs_of(sentences.terms))

    def features(claims: Sequence[ClaimTerms]) -> Floats:
        ids = np.concatenate([claim.ids for claim in claims])
        shares = np.concatenate([claim.shares for claim in claims])
        rarity = np.concatenate([claim.rarity for claim in claims])
        sizes = np.array([len(claim.ids) for claim in claims])
        starts = np.cumsum(sizes) - sizes

        def total(values: Floats) -> Floats:
            return np.add.reduceat(values, starts, axis=-1)

        at = positions(terms, ids)
        found = at >= 0
        distinct, columns = np.unique(ids, return_inverse=True)
        in_sentence = sentences.holding(distinct)[:, columns]
        in_window = in_sentence.copy()
        in_window[1:] |= in_sentence[:-1]
        in_window[:-1] |= in_sentence[1:]
        by_sentence = total(in_sentence * shares)
        return np.column_stack(
            [
                total(shares * found),
                total(shares * counts[at] / (counts[at] + 2)),
                total(shares * (first_at[at] < _LEAD_TERMS)),
                total(shares / (1 + first_at[at] / _LEAD_TERMS)),
                by_sentence.max(axis=0),
                total(in_window * shares).max(axis=0),
                (by_sentence > 0.2).mean(axis=0),
                total(rarity * vector[at]) / np.sqrt(total(rarity**2)),
                np.maximum.reduceat(vector[at], starts),
                np.maximum.reduceat(shares * ~found, starts),
                np.log1p(total(rarity * found)),
                np.log1p(total(found.astype(np.float64))),
                [(positions(neighbours, c.neighbours) >= 0).sum() / len(c.ids) for c in claims],
                np.log(sizes.clip(2, 20)),
                np.full(len(claims), np.log(np.clip(len(sentences.terms), 8, 1500))),
            ]
        )

    groups = itertools.batched(claims, _CLAIMS_AT_ONCE, strict=False)
    return np.concatenate([features(group) for group in groups])
