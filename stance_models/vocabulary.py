"""What goes into the cascade and what comes out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

type Span = tuple[int, int]
type Progress = Callable[[str, int, int | None], None]
"""Told what is being done, how much of it is done, and how much there is."""


class ModelError(Exception):
    """A model or its data cannot be had or used. The message says what to do, in one line."""


class Stance(StrEnum):
    AGREE = "agree"
    DISAGREE = "disagree"
    DISCUSS = "discuss"
    UNRELATED = "unrelated"


STANCES = (Stance.AGREE, Stance.DISAGREE, Stance.DISCUSS)
"""The stances that count, in the order of every vector of probabilities."""


class Stage(StrEnum):
    """The last stage of the cascade that a pair reached."""

    CANDIDATES = "candidates"
    RELATEDNESS = "relatedness"
    STANCE = "stance"


@dataclass(frozen=True, slots=True)
class Article:
    text: str
    title: str = ""

    @property
    def content(self) -> str:
        """The title and text as one string. Spans are offsets into this."""
        return f"{self.title}\n\n{self.text}" if self.title else self.text

    def quote(self, spans: Iterable[Sequence[int]]) -> tuple[str, ...]:
        content = self.content
        return tuple(content[start:end] for start, end in spans)


@dataclass(frozen=True, slots=True)
class Match:
    """The cascade's answer on one pair."""

    claim: int
    """The claim's position among those given."""
    article: int
    """The article's position among those given."""
    stance: Stance
    confidence: float
    """The probability that `stance` is right, given that the pair is related (if it is)."""
    relatedness: float
    stage: Stage
    unsure: bool = False
    probabilities: tuple[float, ...] = ()
    """Of agree, disagree and discuss. Empty unless the stance stage read the pair."""
    spans: tuple[Span, ...] = ()
    evidence: tuple[str, ...] = ()
    """The verbatim passages that the stance stage read, in the article's order."""
