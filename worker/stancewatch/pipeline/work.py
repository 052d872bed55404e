"""Do the tasks: lease, match, commit."""

import logging
import time
from collections.abc import Iterator

from stance_models.cascade import Cascade
from stance_models.model_file import ModelFile
from stance_models.vocabulary import ModelError
from stancewatch import settings
from stancewatch.pipeline import failures, leases
from stancewatch.pipeline.commit import commit
from stancewatch.pipeline.matching import Finding, Matcher
from stancewatch.store import models, tasks
from stancewatch.store.database import Database, DatabaseError
from stancewatch.store.tables import Task

log = logging.getLogger(__name__)

_FEWEST_ARTICLES = 16
_MOST_ARTICLES = 1024
_POLL_SECONDS = 0.25


class Worker:
    """Any number of workers may share a database, and any may be killed at any time."""

    def __init__(self, database: Database, load: failures.Load = Cascade) -> None:
        self._database = database
        self._load = load
        self._matcher: Matcher | None = None
        self._articles = _FEWEST_ARTICLES

    def drain(self) -> Iterator[int]:
        """Work until no task is left, waiting for those that others hold.

        Before each step, yield how many articles are waiting.
        """
        while True:
            with self._database.read() as db:
                if not tasks.remain(db):
                    return
                backlog = tasks.backlog(db)
            yield backlog
            if not self.step():
                time.sleep(_POLL_SECONDS)

    def step(self) -> bool:
        """Attempt one task. Return False if none is free.

        An outage or a broken model raises, and leaves the task to be tried again.
        """
        matcher = self.matcher()
        task = leases.lease(self._database, self._articles)
        if task is None:
            return False
        started = time.monotonic()
        blame = False
        try:
            with leases.renewed(self._database, task):
                if task.attempts <= leases.SUSPECT_ATTEMPTS or self._is_cleared(task, matcher):
                    commit(self._database, task, matcher.model_id, _match(matcher, task))
        except _TaskError as error:
            if task.attempts > leases.SUSPECT_ATTEMPTS:
                raise ModelError(
                    f"A task fails, and none of its records is why: {error}"
                ) from error
            log.warning(
                "A task failed, and will be cut down until the cause stands alone: %s", error
            )
            blame = True
        finally:
            leases.release(self._database, task, blame=blame)
        self._pace(time.monotonic() - started)
        return True

    def matcher(self) -> Matcher:
        """Load the model in service, and prove it before any task can be blamed for its faults."""
        with self._database.read() as db:
            model_id = models.in_service(db)
            if self._matcher and self._matcher.model_id == model_id:
                return self._matcher
            if model_id is None:
                raise ModelError("The database has no model in service yet. `run` installs one.")
            data = models.data(db, model_id)
        cascade = self._load(ModelFile(data))
        failures.prove(cascade)
        self._matcher = Matcher(self._database, model_id, cascade)
        return self._matcher

    def _is_cleared(self, task: Task, matcher: Matcher) -> bool:
        return failures.clear_or_set_aside(self._database, task, matcher.model_id, self._load)

    def _pace(self, seconds: float) -> None:
        """Size the next task by how long the last one took."""
        scale = min(settings.TASK_SECONDS / max(seconds, 1e-3), 2)
        self._articles = min(max(round(self._articles * scale), _FEWEST_ARTICLES), _MOST_ARTICLES)


class _TaskError(Exception):
    """The model failed on a task, and works on other input."""


def _match(matcher: Matcher, task: Task) -> list[Finding]:
    try:
        return list(matcher.findings(task))
    except DatabaseError, KeyboardInterrupt, SystemExit:
        raise
    # A panic in a library written in Rust is no Exception.
    except BaseException as error:
        failures.prove(matcher.cascade)
        raise _TaskError(repr(error)) from error
