"""What general English says of a term: how common it is, whether it is a name, what it is like."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from stance_models.terms import Ids, positions

VECTOR_LENGTH = 100


@dataclass(frozen=True, slots=True)
class Entries:
    surprisal: NDArray[np.float64]
    """Minus the logarithm of the term's share of running text."""
    namehood: NDArray[np.float64]
    """How often it is written with a capital."""
    vectors: NDArray[np.float32]
    """Small whole numbers, so that their products are exact in any order of summing."""


@dataclass(frozen=True, slots=True)
class Lexicon:
    """Each array but `ids` has one more row, for the terms that it lacks."""

    ids: Ids
    surprisal: NDArray[np.float16]
    namehood: NDArray[np.float16]
    vectors: NDArray[np.int8]

    def __getitem__(self, ids: Ids) -> Entries:
        at = positions(self.ids, ids)
        return Entries(
            self.surprisal[at].astype(np.float64),
            self.namehood[at].astype(np.float64),
            self.vectors[at].astype(np.float32),
        )
