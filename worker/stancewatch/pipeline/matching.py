"""Run the model over a task. This only reads, and holds no transaction while the model runs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched

from stance_models.candidates import ClaimIndex
from stance_models.cascade import Cascade
from stance_models.terms import TermCounts
from stance_models.vocabulary import Article, Match
from stancewatch.store import articles, claims, labels
from stancewatch.store.database import Database
from stancewatch.store.tables import Task

_TEXTS_AT_ONCE = 128


@dataclass(frozen=True, slots=True)
class Finding:
    wording_id: int
    revision_id: int
    match: Match


class Matcher:
    """One model, and the claims that it last prepared: most tasks hold the same ones."""

    def __init__(self, database: Database, model_id: int, cascade: Cascade) -> None:
        self.model_id = model_id
        self.cascade = cascade
        self._database = database
        self._prepared_for: object = None
        self._wording_ids: list[int] = []
        self._index = cascade.index([])

    def _claims_of(self, task: Task) -> ClaimIndex:
        with self._database.read() as db:
            fingerprint = claims.fingerprint(db, task)
            if fingerprint == self._prepared_for:
                return self._index
            wordings = claims.wordings_in(db, task)
        self._index = self.cascade.index([wording.text for wording in wordings])
        self._wording_ids = [wording.id for wording in wordings]
        self._prepared_for = fingerprint
        return self._index

    def findings(self, task: Task) -> Iterator[Finding]:
        """The related pairs and near misses."""
        index = self._claims_of(task)
        if not index:
            return
        for revision_ids in batched(self._worth_reading(task, index), _TEXTS_AT_ONCE, strict=False):
            with self._database.read() as db:
                texts = articles.texts(db, revision_ids)
            batch = [Article(text, title) for title, text in map(texts.__getitem__, revision_ids)]
            for match in self.cascade.match(index, batch, near_misses=True):
                yield Finding(self._wording_ids[match.claim], revision_ids[match.article], match)

    def _worth_reading(self, task: Task, index: ClaimIndex) -> list[int]:
        """The revisions that pass the first stage on their stored terms, whose text is needed.

        Labelled ones are read too, to tell whether an edit since has changed the evidence.
        """
        with self._database.read() as db:
            stored = articles.terms_in(db, task)
            labelled = labels.revisions_in(db, task)
        candidates = index.candidates([TermCounts.from_bytes(terms) for _, terms in stored])
        passed = {id_ for (id_, _), found in zip(stored, candidates, strict=True) if len(found)}
        return sorted(passed | labelled)
