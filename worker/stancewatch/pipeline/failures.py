"""Find the one record that breaks the model, and set it aside so that the rest can go on.

A count of attempts only makes a task suspect, since kills and outages add to it too. A record is
set aside once it has failed a trial in a process of its own, in which a known good one passes.
"""

import json
import logging
import multiprocessing
import os
from collections.abc import Callable
from dataclasses import dataclass

from stance_models.cascade import Cascade
from stance_models.model_file import ModelFile
from stance_models.vocabulary import Article, ModelError
from stancewatch import settings
from stancewatch.events import Kind, Reject
from stancewatch.pipeline.articles import renumber
from stancewatch.rows import Cause
from stancewatch.store import articles, claims, dead_letters, models, tasks
from stancewatch.store.database import Database
from stancewatch.store.tables import Task, Wording
from stancewatch.store.transaction import Transaction

log = logging.getLogger(__name__)

type Load = Callable[[ModelFile], Cascade]

_GOOD_CLAIM = "The harbour bridge will close in May"
_GOOD_ARTICLE = Article("The harbour bridge will close in May, the council said on Monday.")
_BROKEN = "The model is broken, and the work is kept for later"
SET_ASIDE = "set aside: the model fails on it, and works on other records"


def prove(cascade: Cascade) -> None:
    """Raise ModelError unless a known good pair goes through every stage."""
    try:
        found = cascade.match([_GOOD_CLAIM], [_GOOD_ARTICLE], near_misses=True)
    except Exception as error:
        raise ModelError(f"{_BROKEN}: {error!r}") from error
    if not found:
        raise ModelError(f"{_BROKEN}: it finds a claim unrelated to its own words.")


@dataclass(frozen=True)
class _Trial:
    load: Load
    model: bytes

    def passes(self, texts: list[str], its_articles: list[Article] | None = None) -> bool:
        """Whether the model gets through these claims against the articles, or their own words."""
        spawn = multiprocessing.get_context("spawn")
        process = spawn.Process(target=self._run, args=(texts, its_articles), daemon=True)
        process.start()
        process.join(settings.HUNG_SECONDS / 4)
        process.kill()
        process.join()
        return process.exitcode == 0

    def _run(self, texts: list[str], its_articles: list[Article] | None) -> None:
        try:
            cascade = self.load(ModelFile(self.model))
            if its_articles is None:
                list(cascade.judge((text, Article(text)) for text in texts))
            else:
                cascade.match(texts, its_articles)
        except BaseException:
            os._exit(1)


def clear_or_set_aside(database: Database, task: Task, model_id: int, load: Load) -> bool:
    """Try a suspect task, which leasing has cut down to one article. True if it is cleared."""
    with database.read() as db:
        trial = _Trial(load, models.data(db, model_id))
        wordings = claims.wordings_in(db, task)
        texts = articles.texts(db, (revision for revision, _ in articles.terms_in(db, task)))
    its_articles = [Article(text, title) for title, text in texts.values()]
    if trial.passes(_texts(wordings), its_articles):
        return True
    if not trial.passes([_GOOD_CLAIM], [_GOOD_ARTICLE]):
        raise ModelError(f"{_BROKEN}: it fails in a new process.")

    claim_at_fault = _find_claim_at_fault(trial, wordings)
    with database.write() as db:
        if held := tasks.held(db, task):
            held.attempts, held.holder, held.leased_until = 0, None, None
            if claim_at_fault:
                _set_claim_aside(db, claim_at_fault)
            else:
                _set_article_aside(db, held)
    return False


def _texts(wordings: list[Wording]) -> list[str]:
    return [wording.text for wording in wordings]


def _find_claim_at_fault(trial: _Trial, wordings: list[Wording]) -> Wording | None:
    """One that fails even against its own words."""
    if trial.passes(_texts(wordings)):
        return None
    while len(wordings) > 1:
        first, second = wordings[: len(wordings) // 2], wordings[len(wordings) // 2 :]
        wordings = second if trial.passes(_texts(first)) else first
    return wordings[0]


def _set_claim_aside(db: Transaction, wording: Wording) -> None:
    claim, current = claims.by_id(db, [wording.claim_id])[wording.claim_id]
    if current.id == wording.id:
        claim.tracked, claim.number = False, None
        _dead_letter(db, Kind.CLAIM, claim.key, {"id": claim.key, "text": wording.text})


def _set_article_aside(db: Transaction, task: Task) -> None:
    ids = [article_id for _, article_id in articles.newest_in(db, task, 1)]
    for article, revision in articles.by_id(db, ids).values():
        revision.skip_reason = SET_ASIDE
        renumber(db, Cause.EDIT, [article])
        record = {"url": article.url, "id": article.given_id, "source": revision.source}
        record |= {"title": revision.title, "text": revision.text}
        _dead_letter(db, Kind.ARTICLE, article.name, record)


def _dead_letter(db: Transaction, kind: Kind, name: str, record: dict[str, str | None]) -> None:
    log.warning("The %s %s is %s.", kind, name, SET_ASIDE)
    dead_letters.keep(db, [Reject(kind, name, None, SET_ASIDE, json.dumps(record).encode())])
