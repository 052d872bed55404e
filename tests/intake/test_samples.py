"""Real files from other tools, which are not part of the repository."""

from pathlib import Path

import pytest

from stancewatch.events import Grade
from stancewatch.intake import ReadOptions, read_articles, read_claims

SHARED = Path(__file__).parents[3] / "shared"
pytestmark = pytest.mark.skipif(not SHARED.is_dir(), reason="the samples in ../shared are absent")


@pytest.mark.parametrize(
    ("name", "count", "grade", "outlet", "published", "is_skipped"),
    [
        ("atom_full.atom", 5, Grade.BODY, "example.org", "2003-12-13 17:17", False),
        ("fundus_independent.json", 1, Grade.BODY, None, "2024-11-22 08:49", False),
        ("gdelt_artlist.json", 3, Grade.TITLE, "bbc.co.uk", "2024-06-15 12:30", False),
        ("jsonfeed_full.json", 2, Grade.BODY, "example.org", "2020-01-02 21:00", False),
        ("newspaper4k_no_text_bad_canonical.json", 1, Grade.SUMMARY, None, "2014-12-27", False),
        ("newspaper4k_spanish.json", 1, Grade.BODY, "ultimahora.es", "None", True),
        ("newsplease_sample.json", 1, Grade.BODY, "rt.com", "2017-07-17 17:03", False),
        ("rss_ilmessaggero.xml", 1, Grade.SUMMARY, "ilmessaggero.it", "2022-11-15 23:38", True),
        ("rss_nasa.xml", 1, Grade.SUMMARY, "nasa.gov", "2019-08-01 20:15", False),
        ("rss_nbcny.xml", 1, Grade.SUMMARY, "nbcnewyork.com", "2023-12-16 14:02", False),
        ("warcio_example.warc.gz", 1, Grade.BODY, "example.com", "None", False),
    ],
)
def test_article_samples(name, count, grade, outlet, published, is_skipped):
    first, *rest = read_articles(str(SHARED / "formats" / name), ReadOptions())
    assert (len(rest) + 1, first.grade, first.outlet) == (count, grade, outlet)
    assert str(first.published_at).startswith(published)
    assert bool(first.skip_reason) == is_skipped


def test_claim_review_samples():
    path = SHARED / "formats" / "schemaorg_claimreview_examples.txt"
    found = [(c.verdict, str(c.checked_at.date())) for c in read_claims(str(path), ReadOptions())]
    assert found == [("True", "2014-07-23"), (None, "2017-07-06")]


def test_every_fnc_body_is_judged_but_the_three_in_other_languages():
    found = list(read_articles(str(SHARED / "data/fnc-1/train_bodies.csv"), ReadOptions()))
    assert [article.grade for article in found] == [Grade.BODY] * 1683
    assert sum(bool(article.skip_reason) for article in found) == 3
