"""Texts as hashed term counts, and how much each term says about a text's subject."""

import re
import threading
import unicodedata
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import Stemmer
from numpy.typing import NDArray

from stance_models.furniture import blank_furniture
from stance_models.vocabulary import Article

type Ids = NDArray[np.uint32]

_WORD = re.compile(r"[^\W_]+(?:[,.]\d+)*")
_RECORD = np.dtype([("id", "<u4"), ("count", "u1")])
_stemmer = Stemmer.Stemmer("english", 0)
_stemmer_lock = threading.Lock()


@lru_cache(maxsize=200_000)
def term_id(word: str) -> int:
    """Hash a lower-case word's stem. Stored counts hold these, so a change needs a migration."""
    if not word.isascii():
        letters = unicodedata.normalize("NFKD", word)
        word = "".join(letter for letter in letters if not unicodedata.combining(letter))
    with _stemmer_lock:
        stem: str = _stemmer.stemWord(word.replace(",", ""))
    return zlib.crc32(stem.encode())


def term_ids(text: str) -> list[int]:
    """The text's terms, in order."""
    return list(map(term_id, _WORD.findall(text.casefold())))


@dataclass(frozen=True, slots=True)
class TermCounts:
    """A bag of terms, sorted by id. No model affects it."""

    ids: Ids
    counts: NDArray[np.uint8]

    @classmethod
    def of(cls, terms: list[int]) -> Self:
        ids, counts = np.unique(np.array(terms, np.uint32), return_counts=True)
        return cls(ids, counts.clip(max=255).astype(np.uint8))

    @classmethod
    def of_article(cls, article: Article) -> Self:
        title, body = article_terms(article)
        return cls.of(title + body)

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        records = np.frombuffer(data, _RECORD)
        return cls(records["id"], records["count"])

    def to_bytes(self) -> bytes:
        records = np.empty(len(self.ids), _RECORD)
        records["id"], records["count"] = self.ids, self.counts
        return records.tobytes()


def article_terms(article: Article) -> tuple[list[int], list[int]]:
    """The terms of the title, and of the text without its page furniture."""
    return term_ids(article.title), term_ids(blank_furniture(article.text))


@dataclass(frozen=True, slots=True)
class TermTable:
    """A number for each term that training saw, and one for all the others."""

    ids: Ids
    values: NDArray[np.float32]
    """One more than `ids`: the last is the default."""

    @classmethod
    def of(cls, values: dict[int, float], default: float) -> Self:
        ids = sorted(values)
        numbers = [values[term] for term in ids] + [default]
        return cls(np.array(ids, np.uint32), np.array(numbers, np.float32))

    def __getitem__(self, ids: Ids) -> NDArray[np.float64]:
        return self.values[positions(self.ids, ids)].astype(np.float64)


def positions(known: Ids, ids: Ids) -> NDArray[np.intp]:
    """Where each id stands in the sorted `known`, or -1."""
    if not len(known):
        return np.full(len(ids), -1)
    found = np.searchsorted(known, ids).clip(max=len(known) - 1)
    return np.where(known[found] == ids, found, -1)
