import gzip
import io
import subprocess
import sys

import pytest

from stancewatch.events import InputError, Reject
from stancewatch.intake import Pair, ReadOptions, check_paths, read_articles, read_pairs


def read(path, reader=read_articles):
    return list(reader(str(path), ReadOptions()))


def test_a_folder_is_read_in_order_past_hidden_and_stray_files(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "loop").symlink_to(tmp_path)
    (tmp_path / "b" / "1.jsonl.gz").write_bytes(gzip.compress(b'{"text": "Two."}'))
    (tmp_path / "a.csv").write_text("text\nOne.")
    (tmp_path / ".hidden.csv").write_text("text\nNever.")
    (tmp_path / "c.png").write_bytes(b"\x89PNG" + bytes(100))
    (tmp_path / "d.txt").write_text("Three.")
    one, two, stray, three = read(tmp_path)
    assert [one.text, two.text, three.text] == ["One.", "Two.", "Three."]
    assert stray.origin == str(tmp_path / "c.png")


def test_standard_input_is_read_and_left_open(monkeypatch):
    stdin = io.TextIOWrapper(io.BytesIO(gzip.compress(b"id;text\n1;One.")))
    monkeypatch.setattr(sys, "stdin", stdin)
    check_paths(["-"])
    assert [article.text for article in read("-")] == ["One."]
    assert not stdin.closed


def test_a_missing_file_is_one_line(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: no such file or folder$"):
        check_paths([str(tmp_path), str(tmp_path / "gone.csv")])


def test_a_wrong_column_is_one_line_that_names_the_fix(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,story\n1,One.")
    with pytest.raises(InputError, match=r"a\.csv: no `text` column, only 'id', 'story'; .*--map"):
        read(path)


def test_a_cut_download_keeps_its_whole_records_only(articles):
    packed = gzip.compress(b"id,text\n1,It is shut.\n2,It is shut, or so they wrongly said", 0)
    first, reject = articles(packed[:-33])
    assert (first.id, reject.raw) == ("1", b"2,It is shut")
    assert "cut short" in reject.reason


def test_each_pair_gives_one_item_in_order(tmp_path):
    (path := tmp_path / "pairs.jsonl").write_text(
        '{"items": [{"a": 1}], "claim": "It is shut", "title": "Shut", "text": "It is."}\n'
        '{"claim":\n'
        '{"claim": "It is shut", "text": ""}\n'
        '{"claim": "It is shut"}\n'
        f'{{"claim": "{"a" * 2001}", "text": "It is."}}\n'
    )
    found = [p.line if isinstance(p, Reject) else p for p in read(path, read_pairs)]
    assert found == [Pair("It is shut", "Shut", "It is."), 2, Pair("It is shut", "", ""), 4, 5]


def test_plain_english_articles_load_no_heavy_library():
    script = (
        "import sys; from stancewatch.intake import *;"
        "list(parse_articles(b'text\\nThe bridge is shut.', '', ReadOptions()));"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"trafilatura", "feedparser", "warcio", "openpyxl", "py3langid"} & set(loaded)
