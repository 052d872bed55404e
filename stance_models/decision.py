"""From the stages' raw scores to an answer. Every threshold that is fitted lives here."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, softmax

from stance_models.relatedness import Floats, longness
from stance_models.vocabulary import STANCES, Article, Match, Span, Stage, Stance

# However many words they share, the stance stage can still find a pair to be on another event.
_MOST_SAY = 3.0


@dataclass(frozen=True, slots=True)
class Reading:
    """The raw scores of a pair that passed the first stage."""

    claim: int
    article: int
    length: int
    """The article's, in terms."""
    relatedness: float
    """The relatedness stage's logit."""
    logits: Floats | None = None
    """The stance stage's, if the pair got that far."""
    spans: tuple[Span, ...] = ()


def relatedness_votes(relatedness: float, logits: Floats) -> Floats:
    """What each of the two stages says of relatedness, as logits."""
    return np.array([min(relatedness, _MOST_SAY), np.logaddexp.reduce(logits[:3]) - logits[3]])


def stance_logits(logits: Floats, long: float | Floats, fitted: Floats) -> Floats:
    """Scale and shift the three stances' logits.

    `fitted` holds a scale and three biases for short texts, and again for long ones, of which the
    stance stage reads only a part and is less often right.
    """
    mixed = (1 - long) * fitted[0] + long * fitted[1]
    shifted: Floats = logits[..., :3] * mixed[..., :1] + mixed[..., 1:]
    return shifted


@dataclass(frozen=True, slots=True)
class Calibration:
    vote_weights: Floats
    vote_bias: Floats
    stances: Floats
    """As `stance_logits` takes them."""
    unsure_below: Floats

    def decide(self, reading: Reading, article: Article) -> Match:
        place = reading.claim, reading.article
        if reading.logits is None:
            related = _rounded(expit(reading.relatedness))
            return Match(
                *place, Stance.UNRELATED, _rounded(1 - related), related, Stage.RELATEDNESS
            )

        votes = relatedness_votes(reading.relatedness, reading.logits)
        related = _rounded(expit((votes * self.vote_weights).sum() + self.vote_bias[0]))
        probabilities = softmax(
            stance_logits(reading.logits, longness(reading.length), self.stances)
        )
        if related < 0.5:
            stance, confidence = Stance.UNRELATED, _rounded(1 - related)
        else:
            stance, confidence = STANCES[probabilities.argmax()], _rounded(probabilities.max())
        return Match(
            *place,
            stance,
            confidence,
            related,
            Stage.STANCE,
            unsure=bool(confidence < self.unsure_below[0]),
            probabilities=tuple(map(_rounded, probabilities)),
            spans=reading.spans,
            evidence=article.quote(reading.spans),
        )


def _rounded(probability: float) -> float:
    return round(float(probability), 4)
