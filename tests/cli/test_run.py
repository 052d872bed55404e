"""The commands, as a user runs them."""

import csv
import io
import json
import signal
import subprocess
import time

import pytest

from stancewatch.events import StancewatchError
from stancewatch.store import exports
from stancewatch.store.database import Database
from support.command import COMMAND, EXAMPLE, ROOT, rows, stancewatch, write_lines
from support.desk import AGREES, BRIDGE, DENIES, DISCUSSES
from support.postgres import free_port


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    db = tmp_path_factory.mktemp("example") / "example.db"
    return db, stancewatch("run", *EXAMPLE, "--db", db)


def test_the_example_prints_a_table_and_a_summary(example):
    db, done = example
    assert "Articles: 18 stored, 0 repeated, 0 skipped, 0 rejected." in done.stderr
    assert BRIDGE in done.stdout
    assert stancewatch("tally", "--db", db).stdout == done.stdout


def test_the_example_is_tallied_as_it_was_written(example):
    tallies = {row["claim_id"]: row for row in rows("tally", "--format=jsonl", "--db", example[0])}
    assert {key: (x["agree"], x["disagree"], x["discuss"]) for key, x in tallies.items()} == {
        "harbour-bridge": (4, 1, 1),
        "library-sale": (1, 1, 1),
        "stadium-move": (1, 1, 1),
        "tap-water": (1, 2, 1),
    }
    assert tallies["harbour-bridge"]["stories"] == {"agree": 2, "disagree": 1, "discuss": 1}


def test_the_export_quotes_each_article_verbatim(example):
    with (ROOT / "examples/articles.jsonl").open(encoding="utf-8") as lines:
        given = {record["url"]: record for record in map(json.loads, lines)}
    exported = rows("export", "--db", example[0])
    assert len(exported) == 16
    for row in exported:
        source = given[row["url"]]
        assert row["evidence"]
        assert all(each in source["text"] or each in source["title"] for each in row["evidence"])
    one = rows("export", "--claim", "tap-water", env={"STANCEWATCH_DB": str(example[0])})
    assert one == [row for row in exported if row["claim_id"] == "tap-water"]


def test_check_passes_on_the_example(example):
    assert (
        "All 4 tallies equal a recount" in stancewatch("check", "--deep", "--db", example[0]).stdout
    )


def test_why_names_the_stage_that_stopped_an_article(example):
    url = "http://www.kitchen-garden.example/seasonal/broad-beans?utm_source=x"
    said = stancewatch("why", url, "--claim", "harbour-bridge", "--db", example[0]).stdout
    assert "first seen" in said
    assert "Stopped at" in said
    assert "No article" in stancewatch("why", "https://no.example/a", "--db", example[0]).stdout


def test_fnc_files_in_separate_runs_and_from_standard_input(address, tmp_path):
    bodies = tmp_path / "bodies.csv"
    bodies.write_text(f'Body ID,articleBody\n7,"{AGREES}"\n8,"{DENIES}"\n')
    stancewatch("run", "--articles", bodies, "--db", address)
    headlines = f"Headline,Body ID,Stance\n{BRIDGE},7,agree\n{BRIDGE},8,disagree\n"
    [row] = rows("run", "--claims", "-", "--format=jsonl", "--db", address, input=headlines)
    assert (row["claim"], row["agree"], row["disagree"]) == (BRIDGE, 1, 1)


def test_bad_records_become_dead_letters_once_and_the_rest_goes_on(address, tmp_path):
    crawl = tmp_path / "crawl.jsonl"
    crawl.write_text(f'{{"text": "{AGREES}"}}\n{{"title":\nnull\n{{"text": "{DENIES}"}}\n')
    first = stancewatch("run", "--articles", crawl, "--db", address).stderr
    again = stancewatch("run", "--articles", crawl, "--db", address).stderr
    assert f"{crawl}, line 2" in first
    assert "2 stored, 0 repeated, 0 skipped, 2 rejected" in first
    assert "0 stored, 2 repeated, 0 skipped, 2 rejected" in again
    letters = rows("dead-letters", "--db", address)
    assert [(x["line"], x["record"].strip()) for x in letters] == [(2, '{"title":'), (3, "null")]


def test_text_stays_text_in_spreadsheets_and_terminals(tmp_path):
    db = tmp_path / "text.db"
    claims = write_lines(tmp_path / "c.jsonl", [{"id": "=1+1", "text": f"[red]{BRIDGE}\x1b[2J"}])
    articles = write_lines(tmp_path / "a.jsonl", [{"title": "@SUM(A1) “now”", "text": AGREES}])
    table = stancewatch("run", "--claims", claims, "--articles", articles, "--db", db).stdout
    assert "[red]" in table
    assert "\x1b" not in table
    [row] = csv.DictReader(io.StringIO(stancewatch("export", "--format=csv", "--db", db).stdout))
    assert (row["claim_id"], row["title"], row["label"]) == ("'=1+1", "'@SUM(A1) “now”", "")
    [row] = csv.DictReader(io.StringIO(stancewatch("tally", "--format=csv", "--db", db).stdout))
    assert (row["claim_id"], row["agree"], row["stories_agree"]) == ("'=1+1", "1", "1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--claims", "absent.csv"], "absent.csv"),
        (["run", "--articles", "columns.csv"], "--map"),
        (["run", "--articles", "broken.jsonl"], "Every record was rejected"),
        (["run", *EXAMPLE, "--db", "columns.csv"], "not a database"),
        (["run", *EXAMPLE, "--db", "no/such/folder.db"], "no/such/folder.db"),
        (["run", *EXAMPLE, "--db", "mysql://127.0.0.1/x"], "postgresql://"),
        (["run", *EXAMPLE, "--model", "columns.csv"], "not a Stancewatch model"),
        (["tally"], "no database at stancewatch.db"),
        (["evaluate", "columns.csv"], "line 1"),
    ],
)
def test_a_mistake_gets_one_clear_line(tmp_path, arguments, message):
    (tmp_path / "columns.csv").write_text("colour,size\nred,4\n")
    (tmp_path / "broken.jsonl").write_text('{"text": ""}\n')
    done = stancewatch(*arguments, cwd=tmp_path, expect=1)
    assert done.stdout == ""
    assert done.stderr.splitlines()[-1].startswith("Error: ")
    assert message in done.stderr.splitlines()[-1]


def test_an_unreachable_database_gets_one_line_without_its_password():
    url = f"postgresql://desk:secret@127.0.0.1:{free_port()}/desk?password=secret"
    [line] = stancewatch("run", *EXAMPLE, "--db", url, expect=1).stderr.splitlines()
    assert "Cannot use the database" in line
    assert "secret" not in line


def votes_so_far(address):
    try:
        with Database(address, create=False) as database, database.read() as db:
            return len(list(exports.rows(db)))
    except StancewatchError:
        return 0


@pytest.fixture(scope="module")
def long_job(tmp_path_factory):
    """Its arguments, and the export that it gives undisturbed."""
    folder = tmp_path_factory.mktemp("long")
    claims = write_lines(folder / "claims.jsonl", [{"text": BRIDGE}])
    texts = [f"{[AGREES, DENIES, DISCUSSES][n % 3]} That is item {n}." for n in range(150)]
    records = [{"url": f"https://s{n % 9}.example/{n}", "text": x} for n, x in enumerate(texts)]
    job = ["run", "--claims", claims, "--articles", write_lines(folder / "crawl.jsonl", records)]
    tallies = rows(*job, "--format=jsonl", "--db", folder / "calm.db")
    return job, tallies, rows("export", "--db", folder / "calm.db")


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT], ids=["kill-9", "ctrl-c"])
def test_a_run_stopped_midway_gives_the_undisturbed_result_when_rerun(address, long_job, stop):
    job, tallies, export = long_job
    command = [COMMAND, *job, "--threads=1", "--db", address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        while not votes_so_far(address):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(stop)
        assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert 0 < votes_so_far(address) < len(export)
    assert "unfinished" in stancewatch("tally", "--db", address).stderr

    assert rows(*job, "--format=jsonl", "--db", address) == tallies
    assert rows("export", "--db", address) == export
    stancewatch("check", "--db", address)


def test_predict_answers_each_line_in_order(tmp_path):
    pairs = [{"claim": BRIDGE, "text": text} for text in (DENIES, "Sow beans in autumn.", AGREES)]
    pairs.insert(2, {"text": "No claim here."})
    answers = rows("predict", write_lines(tmp_path / "pairs.jsonl", pairs), cwd=tmp_path)
    assert [each["stance"] for each in answers] == ["disagree", "unrelated", None, "agree"]
    assert "line 3" in answers[2]["error"]
    assert answers[0]["evidence"][0] in DENIES
    assert [path.name for path in tmp_path.iterdir()] == ["pairs.jsonl"]
