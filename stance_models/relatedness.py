"""The second stage: is the article about the claim at all?

A small network screens each candidate on the terms that it shares. A second one adds the
likeness of two sentence embeddings, which is too dear to compute for every candidate.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

SCREEN_LOGIT = -4.0
"""Below this, a candidate goes no further."""
READ_LOGIT = -2.5
"""Below this, the stance stage does not read the pair."""


def longness(terms: int) -> float:
    """From 0 for a text that the stance stage reads whole, to 1 for an article of news length."""
    return float(np.interp(terms, [80, 200], [0, 1]))


def passing(logits: Floats, least: float, terms: int) -> NDArray[np.bool_]:
    """A short text has few chances to share the claim's words, so it gets the benefit of doubt."""
    return logits > least - 2.5 * (1 - longness(terms))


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
