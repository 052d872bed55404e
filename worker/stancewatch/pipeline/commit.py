"""Finish a task: results, votes, tallies and feed entries, in one transaction."""

from collections.abc import Sequence

from stancewatch.pipeline.matching import Finding
from stancewatch.pipeline.voting import recast
from stancewatch.rows import Cause
from stancewatch.store import tasks, votes
from stancewatch.store.database import Database
from stancewatch.store.tables import Result, Task


def commit(database: Database, task: Task, model_id: int, findings: Sequence[Finding]) -> bool:
    """Return False, and write nothing of the task, if its lease or its model has been replaced."""
    with database.write() as db:
        held = tasks.held(db, task)
        if held is None or db.counter.model_id != model_id:
            return False
        stored = votes.results(db, (finding.revision_id for finding in findings), model_id)
        known = {(result.wording_id, result.revision_id) for result in stored}
        for finding in findings:
            if (finding.wording_id, finding.revision_id) not in known:
                db.add(_result(db.new_id(), model_id, finding))
        # A claim or article that changed meanwhile has a new number, and a task of its own.
        recast(db, votes.pairs_in(db, task), Cause(task.cause))
        db.delete(held)
        return True


def _result(result_id: int, model_id: int, finding: Finding) -> Result:
    match = finding.match
    agree, disagree, discuss = match.probabilities
    return Result(
        id=result_id,
        wording_id=finding.wording_id,
        revision_id=finding.revision_id,
        model_id=model_id,
        stance=match.stance,
        confidence=match.confidence,
        unsure=match.unsure,
        agree=agree,
        disagree=disagree,
        discuss=discuss,
        relatedness=match.relatedness,
        spans=[list(span) for span in match.spans],
    )
