"""A write transaction, which holds the counter's lock from start to end."""

import itertools
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any, overload

import sqlalchemy as sa
from sqlmodel import Session, select
from sqlmodel.sql.expression import Select, SelectOfScalar
from sqlmodel.sql.sqltypes import UTCDateTime

from stancewatch.store.tables import Counter, Table

_PARAMETERS = 10_000


class Snapshot:
    """One consistent view of the database."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._is_sqlite = session.get_bind().dialect.name == "sqlite"

    @overload
    def all[T](self, query: SelectOfScalar[T]) -> list[T]: ...
    @overload
    def all[*Ts](self, query: Select[*Ts]) -> list[tuple[*Ts]]: ...
    def all(self, query: Any) -> list[Any]:
        return list(self.session.exec(query))

    def one[T](self, query: SelectOfScalar[T]) -> T:
        return self.session.exec(query).one()

    def first[T](self, query: SelectOfScalar[T]) -> T | None:
        return self.session.exec(query.limit(1)).first()

    def stream(self, query: Any) -> Iterator[Any]:
        """The rows, a few at a time."""
        yield from self.session.exec(query.execution_options(yield_per=200))

    @overload
    def among[T](self, query: SelectOfScalar[T], column: Any, values: Iterable[Any]) -> list[T]: ...
    @overload
    def among[*Ts](
        self, query: Select[*Ts], column: Any, values: Iterable[Any]
    ) -> list[tuple[*Ts]]: ...
    def among(self, query: Any, column: Any, values: Iterable[Any]) -> list[Any]:
        """The rows whose column is among `values`, which may be more than a statement can hold."""
        return [row for test in is_among(column, values) for row in self.all(query.where(test))]

    def bytewise(self, column: Any) -> sa.ColumnElement[Any]:
        """Sort text the same way on every database, whatever its locale."""
        return sa.collate(column, "BINARY" if self._is_sqlite else "C")

    def clock(self) -> datetime:
        """The database's time, which all workers share."""
        if self._is_sqlite:
            time = sa.func.strftime("%Y-%m-%d %H:%M:%f", "now", type_=UTCDateTime)
        else:
            time = sa.func.clock_timestamp(type_=UTCDateTime)
        return self.one(select(time))


class Transaction(Snapshot):
    """Writers take turns, so none needs to guard against another. No model runs inside one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.counter = session.exec(select(Counter).with_for_update()).one()
        self.now = self.clock()

    def new_id(self) -> int:
        self.counter.last_id += 1
        return self.counter.last_id

    def new_number(self) -> int:
        self.counter.last_number += 1
        return self.counter.last_number

    def new_cursor(self) -> int:
        self.counter.last_cursor += 1
        return self.counter.last_cursor

    def add[T: Table](self, row: T) -> T:
        self.session.add(row)
        return row

    def delete(self, row: Table) -> None:
        self.session.delete(row)


def is_among(column: Any, values: Iterable[Any]) -> Iterator[sa.ColumnElement[bool]]:
    for batch in itertools.batched(set(values), _PARAMETERS, strict=False):
        yield column.in_(batch)
