"""Which model is in service. The database holds its bytes, so every worker runs the same one."""

import logging

from stance_models.model_file import ModelFile
from stancewatch.pipeline.failures import SET_ASIDE
from stancewatch.rows import Cause
from stancewatch.store import articles, models, tasks
from stancewatch.store.database import Database
from stancewatch.store.tables import Model
from stancewatch.store.transaction import Transaction

log = logging.getLogger(__name__)


def install(database: Database, model: ModelFile, *, chosen: bool = False) -> None:
    """Put a model in service if the user has `chosen` it, or if it is a newer packaged one.

    A packaged model never displaces one that the user chose.
    """
    with database.write() as db:
        serving, model_id = db.counter.model_id, models.id_of(db, model.version)
        is_upgrade = model_id is None and (serving is None or models.is_packaged(db, serving))
        if not (is_upgrade or (chosen and model_id != serving)):
            return
        if model_id is None:
            model_id = db.new_id()
            db.add(
                Model(
                    id=model_id,
                    version=model.version,
                    packaged=not chosen,
                    created_at=db.now,
                    data=model.data,
                )
            )
        db.counter.model_id = model_id
        if serving is not None and articles.exist(db):
            log.info("Model %s is now in service. Stored articles are judged again.", model.version)
            _rescore(db)


def _rescore(db: Transaction) -> None:
    for superseded in tasks.with_cause(db, Cause.RESCORE):
        db.delete(superseded)
    articles.stop_skipping(db, SET_ASIDE)
    everything = (0, db.counter.last_number)
    tasks.add(db, Cause.RESCORE, everything, everything, live=False)
