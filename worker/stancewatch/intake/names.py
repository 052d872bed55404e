"""What each of our fields is called by the tools and people that produce it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from stancewatch.events import Kind


def fold(name: str) -> str:
    """Make `Published At`, `published_at` and `publishedAt` one name."""
    return _fold(name[:100])  # Anything longer is prose, which should not fill the cache.


@lru_cache(maxsize=1024)
def _fold(name: str) -> str:
    return re.sub(r"[^\w@.#]|_", "", name.casefold()).strip(".")


@dataclass(frozen=True, slots=True)
class Schema:
    """The fields of one kind of record."""

    kind: Kind
    names: Mapping[str, tuple[str, ...]]
    """Each field's folded names, the most trusted first."""
    required: tuple[tuple[str, ...], ...]
    """A table must have a column for one field of each group."""

    @property
    def is_pair(self) -> bool:
        return "claim" in self.names

    def fields_among(self, given: Iterable[str]) -> frozenset[str]:
        """Those of our fields that the `given` names stand for."""
        folded = set(map(fold, given))
        return frozenset(ours for ours, names in self.names.items() if folded.intersection(names))

    def mapped(self, mapping: Mapping[str, str]) -> Self:
        """Put the user's names first, and take them from any field that had them."""
        chosen = {ours: fold(theirs) for ours, theirs in mapping.items() if ours in self.names}
        names = {
            ours: tuple(name for name in usual if name not in chosen.values())
            for ours, usual in self.names.items()
        }
        for ours, theirs in chosen.items():
            names[ours] = (theirs, *names[ours])
        return replace(self, names=names)


def _names(**fields: str) -> dict[str, tuple[str, ...]]:
    return {ours: tuple(map(fold, theirs.split())) for ours, theirs in fields.items()}


_TEXT = "text maintext articleBody text_content content_text plaintext full_text body content"
_TITLE = "title article_title headline"

ARTICLE = Schema(
    Kind.ARTICLE,
    _names(
        text=_TEXT,
        html="html raw_html content_html",
        summary="summary description excerpt meta_description",
        title=_TITLE,
        url="url link article_url",
        canonical_url="canonical_url canonical_link canonical",
        id="id article_id body_id guid",
        source="source source.name",
        outlet="outlet",
        published_at="published_at date_publish publish_date publishing_date publication_date "
        "date_published published_date published pubDate date seendate",
        fetched_at="fetched_at date_download crawled_at crawl_date scraped_at",
        language="language lang meta_lang",
    ),
    required=(("text", "html", "title", "summary"),),
)

CLAIM = Schema(
    Kind.CLAIM,
    _names(
        text="claimReviewed claim claim_text text statement headline",
        id="id claim_id",
        tags="tags tag",
        verdict="verdict rating reviewRating.alternateName reviewRating.name "
        "claimReview.textualRating",
        checked_at="checked_at date_checked checked datePublished claimReview.reviewDate",
        tracked="tracked",
        updated_at="updated_at",
        since="since",
        until="until",
    ),
    required=(("text",),),
)

# `headline` is the claim here, as it is in FNC-1.
PAIR = Schema(
    Kind.ARTICLE,
    _names(claim="claim claim_text headline", text=_TEXT, title="title article_title"),
    required=(("claim",), ("text", "title")),
)
