"""An article cut into the sentences that evidence is chosen from."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import sentencex
from numpy.typing import NDArray

from stance_models.furniture import blank_furniture
from stance_models.terms import Ids, positions, term_ids
from stance_models.vocabulary import Article, Span

# A line break ends a block, unless the text is hard-wrapped and the sentence goes on.
# The length is bounded because the splitter slows down on very long paragraphs.
_BLOCK = re.compile(r"\S(?:[^\n]{1,4000}(?=\s|\Z)|[^\n]{0,4000})(?:\n(?=[a-z])[^\n]{1,200}){0,40}")
# Run-on text is cut at spaces, into pieces that the stance stage can read whole.
_PIECE = re.compile(r"\S(?:.{0,400}(?<=\S)(?=\s|\Z)|\S{0,400})", re.DOTALL)


def _spans(text: str) -> Iterator[Span]:
    for block in _BLOCK.finditer(text):
        for sentence in sentencex.get_sentence_boundaries("en", block.group()):
            start = block.start() + sentence["start_index"]
            end = block.start() + sentence["end_index"]
            for piece in _PIECE.finditer(text, start, end):
                yield piece.span()


@dataclass(frozen=True, slots=True)
class Sentences:
    """The sentences of an article, and its terms in order."""

    spans: list[Span]
    texts: list[str]
    terms: Ids
    owners: NDArray[np.intp]
    """The sentence that each of `terms` stands in."""

    @classmethod
    def of(cls, article: Article) -> Self:
        content = Article(blank_furniture(article.text), article.title).content
        spans: list[Span] = []
        texts: list[str] = []
        terms: list[int] = []
        lengths: list[int] = []
        for start, end in _spans(content):
            if found := term_ids(content[start:end]):
                spans.append((start, end))
                texts.append(" ".join(content[start:end].split()))
                terms += found
                lengths.append(len(found))
        owners = np.repeat(np.arange(len(spans)), np.array(lengths, np.intp))
        return cls(spans, texts, np.array(terms, np.uint32), owners)

    def __len__(self) -> int:
        return len(self.spans)

    def holding(self, ids: Ids) -> NDArray[np.bool_]:
        """Which sentence (row) holds which of the sorted `ids` (column)."""
        columns = positions(ids, self.terms)
        held = np.zeros((len(self), len(ids)), np.bool_)
        held[self.owners[columns >= 0], columns[columns >= 0]] = True
        return held


def pairs_of(terms: Ids) -> Ids:
    """An id for each two neighbouring terms."""
    return terms[:-1] * np.uint32(0x9E3779B1) + terms[1:]
