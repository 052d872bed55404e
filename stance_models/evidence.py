"""The third stage: choose the few sentences that the stance stage will read."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from stance_models.candidates import ClaimTerms
from stance_models.sentences import Sentences, pairs_of
from stance_models.terms import Ids, TermTable

EVIDENCE_TOKENS = 108
_TRIED = 8
_WORTH_READING = 0.1


def cue_features(sentences: Sentences) -> tuple[NDArray[np.intp], Ids]:
    """The distinct terms and pairs of terms in each sentence, as (sentence, id)."""
    within = sentences.owners[:-1] == sentences.owners[1:]
    owners = np.concatenate([sentences.owners, sentences.owners[1:][within]])
    ids = np.concatenate([sentences.terms, pairs_of(sentences.terms)[within]])
    distinct = np.unique(owners.astype(np.int64) << 32 | ids)
    return distinct >> 32, distinct.astype(np.uint32)


@dataclass(frozen=True, slots=True)
class Cues:
    """A logistic model of whether a sentence denies or corrects something, whatever that is.

    It only decides what is read: the stance is the stance stage's alone.
    """

    ids: Ids
    weights: NDArray[np.float32]
    bias: NDArray[np.float32]

    def doubt(self, sentences: Sentences) -> NDArray[np.float64]:
        owners, ids = cue_features(sentences)
        weights = TermTable(self.ids, self.weights)[ids]
        return np.asarray(expit(np.bincount(owners, weights, len(sentences)) + self.bias))


def choose_evidence(
    claim: ClaimTerms,
    sentences: Sentences,
    doubt: NDArray[np.float64],
    cost: Callable[[int], int],
) -> list[int]:
    """Pick sentences, in the article's order, whose `cost` in tokens fits the budget.

    The best statement of the claim comes first, then the likeliest denial of it, wherever that
    stands: a correction often shares no word with the claim.
    """
    order = np.arange(len(sentences))
    if len(sentences) <= _TRIED and sum(map(cost, order.tolist())) <= EVIDENCE_TOKENS:
        return list(range(len(sentences)))

    cover = sentences.holding(claim.ids) @ claim.shares
    cover /= max(cover.max(), 1e-9)
    before = np.concatenate([[0], cover[:-1]])
    after = np.concatenate([cover[1:], [0]])
    states = cover + 0.5 / (1 + order)
    at_an_end = (order < 2) | (order >= len(sentences) - 2)
    nearness = np.maximum.reduce([cover, 0.8 * before, 0.4 * after, 0.6 * at_an_end])
    denies = doubt * (0.35 + nearness)
    worth = 0.7 * states + 0.2 * before + denies

    ranked = [int(states.argmax())]
    if denies.max() > 0.2:
        ranked.append(int(denies.argmax()))
    best = np.argsort(-worth, kind="stable")[:_TRIED]
    ranked += best[worth[best] > _WORTH_READING].tolist()

    chosen: list[int] = []
    room = EVIDENCE_TOKENS
    for position, sentence in enumerate(dict.fromkeys(ranked)):
        # The second may overdraw, so that a long opening never crowds out its denial.
        allowance = EVIDENCE_TOKENS // 3 if position == 1 else 0
        if not chosen or cost(sentence) <= room + allowance:
            chosen.append(sentence)
            room -= cost(sentence)
    return sorted(chosen)
