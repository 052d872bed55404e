"""The first stage: one sparse product finds the pairs that share enough telling terms."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from stance_models.sentences import pairs_of
from stance_models.terms import Ids, TermCounts, TermTable, positions, term_ids

LEAST_OVERLAP = 0.08


@dataclass(frozen=True, slots=True)
class ClaimTerms:
    """A claim's telling terms, sorted by id."""

    text: str
    ids: Ids
    rarity: NDArray[np.float64]
    shares: NDArray[np.float64]
    """Each term's part of the claim. They sum to 1."""
    neighbours: Ids

    @classmethod
    def of(cls, text: str, rarities: TermTable) -> Self:
        terms = np.array(term_ids(text), np.uint32)
        ids = np.unique(terms)
        ids = ids[rarities[ids] > 0]
        rarity = rarities[ids]
        return cls(text, ids, rarity, rarity / rarity.sum(), np.unique(pairs_of(terms)))


class ClaimIndex:
    """Claims, prepared once to meet any number of articles."""

    def __init__(self, claims: Sequence[str], rarities: TermTable) -> None:
        self.claims = [ClaimTerms.of(claim, rarities) for claim in claims]
        ids = np.concatenate([np.empty(0, np.uint32), *(claim.ids for claim in self.claims)])
        shares = np.concatenate([np.empty(0), *(claim.shares for claim in self.claims)])
        self._terms, rows = np.unique(ids, return_inverse=True)
        columns = _owners([len(claim.ids) for claim in self.claims])
        shape = (len(self._terms), len(self.claims))
        self._shares = sparse.csr_array((shares, (rows, columns)), shape=shape)

    def __len__(self) -> int:
        return len(self.claims)

    def overlap(self, articles: Sequence[TermCounts]) -> sparse.csr_array:
        """How much of each claim (column) each article (row) holds, from 0 to 1.

        A term counts for more when the article repeats it, and when the article is short.
        """
        ids = np.concatenate([np.empty(0, np.uint32), *(article.ids for article in articles)])
        counts = np.concatenate([np.empty(0), *(article.counts for article in articles)])
        rows = _owners([len(article.ids) for article in articles])
        lengths = np.bincount(rows, counts, len(articles))
        strength = counts / (counts + np.minimum(lengths / 400, 1)[rows])
        columns = positions(self._terms, ids)
        known = columns >= 0
        shape = (len(articles), len(self._terms))
        held = sparse.csr_array((strength[known], (rows[known], columns[known])), shape=shape)
        overlap: sparse.csr_array = held @ self._shares
        return overlap

    def candidates(self, articles: Sequence[TermCounts]) -> list[NDArray[np.int32]]:
        """For each article, the claims that it may be about."""
        overlap = self.overlap(articles)
        return [
            np.sort(overlap.indices[start:end][overlap.data[start:end] > LEAST_OVERLAP])
            for start, end in itertools.pairwise(overlap.indptr)
        ]


def _owners(lengths: list[int]) -> NDArray[np.intp]:
    return np.repeat(np.arange(len(lengths)), np.array(lengths, np.intp))
