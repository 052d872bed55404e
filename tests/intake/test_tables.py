import csv
import io
import zipfile
from datetime import UTC, date, datetime

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

CLEAN = 'id,text\n1,"The café is shut, they said.\nIt was ""old""."\n2,The ferry is free.\n'
RESAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace("id,", "id;").replace("1,", "1;").replace("2,", "2;"),
    "tabs": CLEAN.replace("id,", "id\t").replace("1,", "1\t").replace("2,", "2\t"),
    "other names": CLEAN.replace("id,text", " Body ID , articleBody"),
    "title rows": 'Title,Crawl of 5" screens\n\n' + CLEAN,
    "separator hint": "sep=,\n" + CLEAN,
    "empty rows": CLEAN.replace("\n2", "\n\n,\n2") + ",,\n\x1a",
    "spaces": CLEAN.replace('1,"', '1, "'),
    "joined files": CLEAN.replace("\n2", "\n\ufeffid,text\n2"),
}


@pytest.mark.parametrize("form", RESAVED)
@pytest.mark.parametrize("name", ["a.csv", "no suffix"])
def test_a_resaved_table_reads_as_the_clean_one(articles, form, name):
    found = articles(RESAVED[form], name=name)
    assert found == articles(CLEAN)
    assert found[0].text == 'The café is shut, they said.\nIt was "old".'


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_asked_for_and_never_guessed(articles, encoding):
    assert "--encoding" in articles(CLEAN.encode(encoding))[0].reason
    assert articles(CLEAN.encode(encoding), encoding=encoding) == articles(CLEAN)


@pytest.mark.parametrize("bad", [b'9,"Never closed', b"9,One, two", b"9,caf\xe9", b'9,"A" b'])
def test_a_bad_row_spoils_only_itself(articles, bad):
    first, reject, *rest = articles("id,text", "1,One.", bad, "2,Two.", '3,"Three."')
    assert (reject.line, reject.raw) == (3, bad)
    assert [article.id for article in (first, *rest)] == ["1", "2", "3"]


def test_binary_damage_near_the_top_spoils_only_its_row(articles):
    reject, found = articles("id,title", b"\xff\x01" * 50, "2,Bridge to close")
    assert (reject.line, found.id) == (2, "2")


def test_a_space_after_a_closing_quote_is_harmless(claims):
    [claim] = claims("text,id", '"It is shut, they say" ,1')
    assert (claim.text, claim.key) == ("It is shut, they say", "1")


def test_a_lone_column_needs_no_quotes(claims):
    found = claims("Claim", "Buses, trams; all are free", '"It is shut, they say"')
    assert [claim.text for claim in found] == ["Buses, trams; all are free", "It is shut, they say"]


def test_a_line_inside_a_cell_is_not_the_header(articles):
    [found] = articles("id,text", '1,"The form asks for\ntitle,date,source,url\nand no more."')
    assert found.id == "1"


@pytest.mark.parametrize(
    ("header", "reason"), [("id,rumour", "--map text=COLUMN"), ("text,Text", "two columns")]
)
def test_a_wrong_header_names_the_fix(claims, header, reason):
    [reject] = claims(header, "1,The bridge is shut")
    assert reason in reject.reason


@settings(derandomize=True, database=None, deadline=None, max_examples=100)
@given(
    texts=st.lists(st.text('ab ,;|\t"\n\u2028é', max_size=20), max_size=5),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_csv_writes_is_read_back(articles, texts, delimiter, quoting):
    rows = [(str(n), f"They said that the {text}") for n, text in enumerate(texts)]
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, quoting=quoting).writerows([("id", "text"), *rows])
    assert [(article.id, article.text) for article in articles(out.getvalue())] == rows


def test_a_workbook_is_read_from_its_sheets_of_claims(claims):
    book = openpyxl.Workbook()
    book.active.append(["claim", "The wording, as it was first seen"])
    book.active.append(["id", "Our number for it"])
    for name in ("March", "April", "Old"):
        sheet = book.create_sheet(name)
        sheet.append(["Claims to check"])
        sheet.append(["ID", "Claim", "Checked at", "Tracked"])
        sheet.append([7.0, f"It will close in {name}", date(2024, 2, 3), True, "a side note"])
    book["Old"].sheet_state = "hidden"
    book.save(saved := io.BytesIO())
    march, april = claims(saved.getvalue())
    assert (march.key, march.tracked, april.text) == ("7", True, "It will close in April")
    assert march.checked_at == datetime(2024, 2, 3, tzinfo=UTC)


def test_a_zip_file_is_no_workbook(claims):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("claims.csv", CLEAN)
    assert "not an .xlsx workbook" in claims(saved.getvalue())[0].reason
