"""Open a database, bring its schema up to date, and hand out transactions."""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

import sqlalchemy as sa
from sqlmodel import Session

from stancewatch.events import StancewatchError
from stancewatch.store import schema
from stancewatch.store.transaction import Snapshot, Transaction

_BUSY_SECONDS = 120
_CONNECT_SECONDS = 10
# East of UTC, the last instant of 9999 would come back as a year that Python does not have.
_IN_UTC = "SELECT set_config('TimeZone', 'UTC', true)"
# A writer that freezes, or loses its network, must not keep the counter from all the others.
_WRITER_LIMITS = (
    ", set_config('idle_in_transaction_session_timeout', '25s', true)"
    f", set_config('lock_timeout', '{_BUSY_SECONDS}s', true)"
)


class DatabaseError(StancewatchError):
    """The database cannot be reached or written. No input is to blame."""


class Database:
    def __init__(self, address: str, *, create: bool = True) -> None:
        """Open a SQLite path or a database URL. One from a newer version is refused untouched."""
        url = _url(address)
        self._is_sqlite = url.get_backend_name() == "sqlite"
        # A query string can hold a password too.
        self.name = str(url.database if self._is_sqlite else url.set(query={}))
        if self._is_sqlite and not create and not Path(self.name).exists():
            raise DatabaseError(f"There is no database at {self.name}. `run` makes one.")
        self._engine = _sqlite_engine(url) if self._is_sqlite else _postgres_engine(url)
        try:
            self._prepare(create=create)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def read(self) -> Iterator[Snapshot]:
        with self._connect(writing=False) as connection, Session(connection) as session:
            yield Snapshot(session)

    @contextmanager
    def write(self) -> Iterator[Transaction]:
        """Commit all that the block does, or nothing. Blocks while another process writes."""
        with (
            self._connect(writing=True) as connection,
            Session(connection, expire_on_commit=False) as session,
        ):
            yield Transaction(session)
            session.flush()

    @contextmanager
    def _connect(self, *, writing: bool) -> Iterator[sa.Connection]:
        with self._plain_errors(), self._engine.connect() as connection:
            if not writing and not self._is_sqlite:
                connection.execution_options(isolation_level="REPEATABLE READ")
            with connection.begin():
                if self._is_sqlite:
                    # A deferred transaction that goes on to write fails if another came between.
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
                else:
                    connection.exec_driver_sql(_IN_UTC + _WRITER_LIMITS * writing)
                yield connection

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sa.exc.DBAPIError, sqlite3.Error) as error:
            reason = str(getattr(error, "orig", error)).strip().partition("\n")[0]
            raise DatabaseError(f"Cannot use the database {self.name}: {reason}") from error

    def _prepare(self, *, create: bool) -> None:
        with self._connect(writing=False) as connection:
            version = schema.version(connection, self.name)
        if version is None and not create:
            raise DatabaseError(f"{self.name} holds no Stancewatch tables. `run` makes them.")
        if version != schema.LATEST:
            with self._connect(writing=True) as connection:
                schema.migrate(connection)
        if self._is_sqlite and create:
            self._use_write_ahead_log()

    def _use_write_ahead_log(self) -> None:
        """Let readers and a writer work at once. The mode is kept in the file."""
        with self._plain_errors(), closing(self._engine.raw_connection()) as connection:
            for attempts_left in reversed(range(_BUSY_SECONDS * 10)):
                try:
                    connection.cursor().execute("PRAGMA journal_mode = WAL")
                    return
                except sqlite3.OperationalError as error:
                    # Unlike other statements, this one does not wait its turn.
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or not attempts_left:
                        raise
                    time.sleep(0.1)


def _url(address: str) -> sa.URL:
    if "://" not in address:
        url = sa.URL.create("sqlite", database=address and str(Path(address).expanduser()))
    else:
        try:
            url = sa.make_url(address)
        except sa.exc.ArgumentError, ValueError:
            raise DatabaseError("The database URL is malformed.") from None
    match url.get_backend_name():
        case "postgres" | "postgresql":
            return url.set(drivername="postgresql+psycopg")
        case "sqlite" if url.database not in {None, "", ":memory:"}:
            return url.set(drivername="sqlite")
    raise DatabaseError("The database must be a SQLite file or a postgresql:// URL.")


def _sqlite_engine(url: sa.URL) -> sa.Engine:
    # With no isolation level the driver begins nothing itself, so `_connect` can.
    engine = sa.create_engine(url, connect_args={"isolation_level": None, "timeout": _BUSY_SECONDS})

    @sa.event.listens_for(engine, "connect")
    def check_foreign_keys(connection: sqlite3.Connection, _: Any) -> None:
        connection.execute("PRAGMA foreign_keys = ON")

    return engine


def _postgres_engine(url: sa.URL) -> sa.Engine:
    defaults = {"connect_timeout": str(_CONNECT_SECONDS), "client_encoding": "utf8"}
    return sa.create_engine(url.set(query=defaults | dict(url.query)), pool_pre_ping=True)
