import gzip
import io
import json
import zipfile

import pytest

MB = 1_000_000
GOOD = {"text": "The bridge is shut."}


def nested(levels):
    return '{"text": "The bridge is shut.", "x": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"


OVER = {
    "1 MB": lambda: {"text": "é" * (MB // 2 + 1)},
    "5 MB": lambda: {"html": "a" * (5 * MB + 1)},
    "20 MB": lambda: GOOD | {"x": "a" * 25 * MB},
    "10,000 characters": lambda: {"title": "a" * 10_001},
    "8,000 characters": lambda: GOOD | {"url": "https://a.example/" + "a" * 8000},
    "500 characters": lambda: GOOD | {"id": "a" * 501},
    "50 levels": lambda: nested(51),
}


@pytest.mark.parametrize("limit", OVER)
def test_a_record_past_a_limit_names_it_and_the_rest_goes_on(articles, limit):
    reject, found, broken = articles(OVER[limit](), GOOD, "{")
    assert f"over the limit of {limit}" in reject.reason
    assert (found.text, broken.line) == (GOOD["text"], 3)


def test_a_record_at_the_limits_is_read(articles):
    found = articles(nested(50), {"text": "the " * (MB // 4)})
    assert [len(article.text) for article in found] == [len(GOOD["text"]), MB]


@pytest.mark.parametrize("opener", ["[", '{"a":', '{"items":['])
def test_endless_nesting_is_refused(articles, opener):
    reject, found = articles(opener * 200_000, GOOD)
    assert "50 levels" in reject.reason
    assert found.text == GOOD["text"]


def test_a_claim_has_its_own_limit(claims):
    longest, reject = claims("the " * 499 + "ends", "a" * 2001)
    assert len(longest.text) == 2000
    assert "2,000 characters" in reject.reason


@pytest.mark.parametrize("piece", ["a" * 1000, "a" * 999 + "\n"], ids=["one line", "many lines"])
def test_a_huge_cell_is_refused_after_decompression(articles, piece):
    table = f'id,text\n1,"{piece * 21_000}"\n2,The bridge is shut.'
    reject, found = articles(gzip.compress(table.encode(), 1))
    assert "20 MB" in reject.reason
    assert found.id == "2"


def test_a_list_longer_than_any_record_is_streamed(articles):
    found = articles(json.dumps({"articles": [GOOD | {"image": "a" * MB}] * 22}))
    assert [article.text for article in found] == [GOOD["text"]] * 22


def test_a_workbook_is_measured_unpacked(claims):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("xl/sharedStrings.xml", "")
        archive.infolist()[0].file_size = 101 * MB
    assert "100 MB" in claims(saved.getvalue())[0].reason
