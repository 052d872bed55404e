import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stancewatch.events import Article, Reject
from stancewatch.intake.formats import json_cursor

ONE, TWO = {"text": "The bridge is shut."}, {"text": "The ferry is free."}
LAYOUTS = {
    "lines": lambda records: "\n".join(json.dumps(r, ensure_ascii=False) for r in records),
    "array": json.dumps,
    "indented": lambda records: json.dumps(records, indent=2),
    "joined": lambda records: "".join(json.dumps(record, indent=1) for record in records),
    "wrapped": lambda records: json.dumps({"n": 1, "articles": records, "next": None}, indent=4),
}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize(
    "bad",
    [
        b'{"title":',
        b'{"text": "unclosed',
        b'{"text": "a" "title": "b"}',
        b'{"text": "caf\xe9"}',
        b'{"text": {"a": 1}}',
        b'{"id": ' + b"9" * 5000 + b"}",
        b"{}",
        b"null",
        b"[1, 2]",
        b"not JSON at all",
        bytes(range(1, 9)) * 20,
    ],
    ids=lambda bad: ascii(bad[:20]),
)
def test_a_bad_line_spoils_only_itself(articles, bad, place):
    lines = [ONE, TWO]
    lines.insert(place, bad)
    found = articles(*lines)
    reject = found.pop(place)
    assert (reject.line, reject.raw, reject.origin) == (place + 1, bad, "input")
    assert [article.text for article in found] == [ONE["text"], TWO["text"]]


def test_a_bad_object_in_an_indented_list_spoils_only_itself(articles):
    text = json.dumps({"articles": [ONE, {"title": "x", "text": "y"}, TWO]}, indent=2)
    first, reject, last = articles(text.replace('"x"', "x"))
    assert (first.text, reject.line, last.text) == (ONE["text"], 6, TWO["text"])
    assert reject.raw.endswith(b'"y"\n    },')


def test_a_list_that_is_cut_short_says_so(articles):
    first, reject = articles("[", json.dumps(ONE) + ",")
    assert first.text == ONE["text"]
    assert "cut short" in reject.reason


def test_unclosed_wrappers_do_not_bury_what_follows(articles):
    found = articles(*['{"items": ['] * 25, '{"', ONE)
    assert [a.text for a in found if isinstance(a, Article)] == [ONE["text"]]


def test_line_numbers_hold_through_a_long_file(articles):
    found = articles((json.dumps(ONE) + "\r\n") * 3000 + "{")
    assert (len(found), found[-1].line) == (3001, 3001)


@seeded
@given(
    texts=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), max_size=5),
    layout=st.sampled_from(sorted(LAYOUTS)),
    chunk=st.integers(200, 260),
    pack=st.sampled_from([bytes, gzip.compress]),
)
def test_any_layout_and_buffer_size_gives_the_same_texts(articles, texts, layout, chunk, pack):
    texts = [f"The news is that they said {text}." for text in texts]
    payload = LAYOUTS[layout]([{"id": 1234567, "text": text} for text in texts]).encode()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_cursor, "_CHUNK", chunk)
        found = articles(pack(payload))
    assert [(article.id, article.text) for article in found] == [("1234567", t) for t in texts]


@seeded
@given(st.text('{}[]":, \\ae1', min_size=1, max_size=30))
def test_no_broken_line_costs_the_next_its_record(articles, junk):
    found = articles(ONE, "{" + junk, TWO)
    assert [a.text for a in found if isinstance(a, Article)] == [ONE["text"], TWO["text"]]
    assert any(isinstance(event, Reject) for event in found)
