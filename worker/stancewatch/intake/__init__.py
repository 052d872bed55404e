"""Turn files and messages, as crawlers and people save them, into claims, articles and rejects."""

from stancewatch.intake.options import ReadOptions
from stancewatch.intake.pairs import Pair
from stancewatch.intake.paths import check_paths
from stancewatch.intake.reading import (
    parse_articles,
    parse_claims,
    read_articles,
    read_claims,
    read_pairs,
)
from stancewatch.intake.urls import url_key

__all__ = [
    "Pair",
    "ReadOptions",
    "check_paths",
    "parse_articles",
    "parse_claims",
    "read_articles",
    "read_claims",
    "read_pairs",
    "url_key",
]
