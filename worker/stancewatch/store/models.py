"""Queries on model versions."""

from sqlmodel import select

from stancewatch.store.tables import Counter, Model
from stancewatch.store.transaction import Snapshot


def in_service(db: Snapshot) -> int | None:
    return db.one(select(Counter)).model_id


def id_of(db: Snapshot, version: str) -> int | None:
    return db.first(select(Model.id).where(Model.version == version))


def is_packaged(db: Snapshot, model_id: int) -> bool:
    return db.one(select(Model.packaged).where(Model.id == model_id))


def data(db: Snapshot, model_id: int) -> bytes:
    return db.one(select(Model.data).where(Model.id == model_id))
