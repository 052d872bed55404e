import json
from datetime import UTC, datetime

import pytest

TEXT = "The harbour bridge will close in May"
REVIEW = {
    "@type": "ClaimReview",
    "@id": "https://checks.example/1#review",
    "text": "We asked the council.",
    "claimReviewed": TEXT,
    "datePublished": "2024-03-15",
    "itemReviewed": {"datePublished": "2024-01-01"},
    "reviewRating": {"ratingValue": 1, "alternateName": "False"},
}
GOOGLE = {
    "text": TEXT,
    "claimDate": "2024-01-01T00:00:00Z",
    "claimReview": [{"reviewDate": "2024-03-15T00:00:00Z", "textualRating": "False"}],
}


def test_case_quotes_and_spacing_make_no_new_claim_but_not_does(claims):
    first, again, negated = claims(
        'The "harbour bridge" will close in May',
        "the  \u201cHarbour Bridge\u201d will\u00a0close in may.",
        'The "harbour bridge" will not close in May',
    )
    assert first.key == first.wording == again.key != negated.key


@pytest.mark.parametrize(
    "document",
    [
        REVIEW,
        [REVIEW | {"reviewRating": [REVIEW["reviewRating"]]}],
        {"@graph": [{"@type": "WebPage", "headline": "Our check"}, REVIEW]},
        {"@type": "DataFeed", "dataFeedElement": [{"@type": "DataFeedItem", "item": [REVIEW]}]},
        {"claims": [GOOGLE], "nextPageToken": "a"},
        f'<html><script type="application/ld+json">{json.dumps(REVIEW)}</script></html>',
        f"Claim;Rating;Date checked\n{TEXT};False;15 March 2024",
    ],
)
def test_a_fact_check_keeps_its_verdict_and_date(claims, document):
    [claim] = claims(document)
    assert (claim.text, claim.key, claim.verdict) == (TEXT, claim.wording, "False")
    assert claim.checked_at == datetime(2024, 3, 15, tzinfo=UTC)


def test_a_null_item_spoils_only_itself(claims):
    reject, claim = claims({"dataFeedElement": [{"item": None}, {"item": [REVIEW]}]})
    assert (reject.raw, claim.text) == (b'{"item": null}', TEXT)


def test_every_field_is_read_and_absent_ones_stay_none(claims):
    full, bare = claims(
        "id,text,tags,tracked,since,until",
        f"7.0,{TEXT},roads; city,No,2024-01-01,2099-05-31",
        f",{TEXT}",
    )
    assert (full.key, full.tags, full.tracked) == ("7", ("roads", "city"), False)
    assert full.until == datetime(2099, 5, 31, 23, 59, 59, 999999, tzinfo=UTC)
    assert (bare.key, bare.tags, bare.tracked, bare.since) == (bare.wording, None, None, None)


def test_an_fnc_headline_is_a_claim_and_body_id_is_not_its_id(claims):
    first, second = claims("Headline,Body ID,Stance", f"{TEXT},1,agree", f"{TEXT},2,discuss")
    assert first.key == second.key == first.wording


def test_plain_text_has_a_claim_on_each_line(claims):
    found = claims("# To check", f"- {TEXT}", "", "Ferries, buses and trams will be free")
    assert [claim.text for claim in found] == [TEXT, "Ferries, buses and trams will be free"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"text": " "}, "empty"),
        ({"text": 42}, "not text"),
        ({"rumour": TEXT}, "--map text="),
        ({"text": TEXT, "tracked": "perhaps"}, "true or false"),
        ({"text": TEXT, "until": "01/02/2024"}, "YYYY-MM-DD"),
        ({"text": TEXT, "since": "2024-02-02", "until": "2024-02-01"}, "later than"),
    ],
)
def test_a_claim_that_would_be_tracked_wrongly_is_rejected(claims, fields, reason):
    [reject] = claims(fields)
    assert reason in reject.reason


def test_a_claim_that_cannot_be_matched_well_says_so(claims):
    good, word, foreign = claims(TEXT, "Bridges", "El puente del puerto cerrará en mayo")
    assert good.warning is None
    assert "single word" in word.warning
    assert "not in English" in foreign.warning


def test_the_lines_of_another_kind_of_file_are_no_claims(claims):
    [reject] = claims("%PDF-1.4", "1 0 obj", name="claims.pdf")
    assert "no `text` column" in reject.reason
