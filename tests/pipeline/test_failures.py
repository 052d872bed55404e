"""Only a record that is proved to break the model is ever set aside."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from stance_models import ModelError
from stance_models.model_file import ModelFile
from stancewatch import settings
from stancewatch.pipeline import leases
from stancewatch.pipeline.commit import commit
from stancewatch.pipeline.models import install
from stancewatch.pipeline.work import Worker
from stancewatch.store import dead_letters
from support.desk import AGREES, DENIES, WATER, Desk, article, claim
from support.faulty import POISON, Raises, work_until_dead


@pytest.fixture
def sqlite_desk(tmp_path, cascade):
    with Desk(str(tmp_path / "desk.db"), cascade) as desk:
        yield desk


def crawl(count, poisoned=None):
    return [
        article(AGREES + f" {POISON}" * (n == poisoned), f"https://a.example/{n}")
        for n in range(count)
    ]


def set_aside(desk):
    with desk.read() as db:
        return [(letter.kind, letter.origin) for letter in dead_letters.listed(db)]


def test_an_article_that_breaks_the_model_is_set_aside_alone_until_the_next_model(desk, cascade):
    desk.worker = Worker(desk, Raises)
    desk.run(claim(), *crawl(7, poisoned=2))
    assert desk.counts() == (6, 0, 0)
    assert set_aside(desk) == [("article", "https://a.example/2")]

    install(desk, ModelFile.of(ModelFile.read().parts | {"mended": {"yes": np.ones(1)}}))
    desk.worker = Worker(desk, lambda _: cascade)
    desk.run()
    assert desk.counts() == (7, 0, 0)


def test_a_claim_that_breaks_the_model_costs_no_article(sqlite_desk):
    sqlite_desk.worker = Worker(sqlite_desk, Raises)
    sqlite_desk.run(claim(), claim(f"{WATER} {POISON}", id="bad"), *crawl(3))
    assert sqlite_desk.counts() == (3, 0, 0)
    assert set_aside(sqlite_desk) == [("claim", "bad")]


def test_an_article_that_kills_its_worker_is_found_too(sqlite_desk):
    sqlite_desk.accept(claim(), *crawl(2, poisoned=0))
    exits = []
    while 0 not in exits:
        assert len(exits) < 8
        process = multiprocessing.get_context("spawn").Process(
            target=work_until_dead, args=[sqlite_desk.name]
        )
        process.start()
        process.join()
        exits.append(process.exitcode)
    assert set(exits) == {9, 0}
    assert sqlite_desk.counts() == (1, 0, 0)
    assert set_aside(sqlite_desk) == [("article", "https://a.example/0")]


def test_a_sound_article_is_not_blamed_for_workers_that_were_killed(sqlite_desk, monkeypatch):
    sqlite_desk.worker = Worker(sqlite_desk)
    sqlite_desk.accept(claim(), article(AGREES))
    with monkeypatch.context() as patch:
        patch.setattr(settings, "LEASE_SECONDS", -1)
        for _ in range(6):
            assert leases.lease(sqlite_desk, 10)
    sqlite_desk.run()
    assert (sqlite_desk.counts(), set_aside(sqlite_desk)) == ((1, 0, 0), [])


def test_a_broken_model_is_never_blamed_on_the_input(desk, cascade, monkeypatch):
    desk.accept(claim(), *crawl(2))
    desk.worker.matcher()
    with monkeypatch.context() as patch:
        patch.setattr(cascade, "read", lambda *_: 1 / 0)
        for _ in range(6):
            with pytest.raises(ModelError, match="model is broken"):
                desk.work()
    desk.run()
    assert (desk.counts(), set_aside(desk)) == ((2, 0, 0), [])


def test_a_lease_that_was_lost_cannot_commit(desk, monkeypatch):
    desk.accept(claim(), article(AGREES))
    matcher = desk.worker.matcher()
    monkeypatch.setattr(settings, "LEASE_SECONDS", -1)
    lost = leases.lease(desk, 10)
    monkeypatch.setattr(settings, "LEASE_SECONDS", 60)
    retaken = leases.lease(desk, 10)
    assert leases.lease(desk, 10) is None
    assert not commit(desk, lost, matcher.model_id, list(matcher.findings(lost)))
    assert desk.export() == []
    assert commit(desk, retaken, matcher.model_id, list(matcher.findings(retaken)))
    assert desk.counts() == (1, 0, 0)


def test_an_edit_during_matching_is_not_overwritten_by_the_stale_result(desk):
    desk.accept(claim(), article(AGREES))
    matcher = desk.worker.matcher()
    task = leases.lease(desk, 10)
    findings = list(matcher.findings(task))
    desk.accept(article(DENIES))
    desk.worker.step()
    assert commit(desk, task, matcher.model_id, findings)
    assert [entry.stance for entry in desk.feed()] == ["disagree"]


def test_no_pair_falls_between_workers_that_start_at_once(address, cascade):
    def work(events):
        with Desk(address, cascade) as desk:
            for event in events:
                desk.accept(event)
                desk.worker.step()
            desk.work()

    claims = [claim(id=f"c{n}") for n in range(6)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, [claims, crawl(10), crawl(10)[::-1]]))
    with Desk(address, cascade) as desk:
        assert [desk.counts(each.key) for each in claims] == [(10, 0, 0)] * 6
        assert (len(desk.feed()), desk.faults()) == (60, [])
