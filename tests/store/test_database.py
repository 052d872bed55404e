import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

from stancewatch.events import StancewatchError
from stancewatch.store import claims, schema
from stancewatch.store.database import Database
from stancewatch.store.tables import Table
from support.command import EXAMPLE, stancewatch
from support.desk import claim


def test_the_migrations_make_exactly_the_tables_in_the_code(address):
    with Database(address) as database, database.read() as db:
        options = {"version_table": schema.VERSION_TABLE}
        context = MigrationContext.configure(db.session.connection(), opts=options)
        assert compare_metadata(context, Table.metadata) == []


def test_every_migration_is_listed():
    scripts = ScriptDirectory(schema.MIGRATIONS).walk_revisions()
    assert tuple(reversed([script.revision for script in scripts])) == schema.VERSIONS


def make_newer(database):
    with database.write() as db:
        newer = f"UPDATE {schema.VERSION_TABLE} SET version_num = '9999'"
        db.session.connection().execute(sa.text(newer))


def test_a_database_from_a_newer_version_is_refused(address):
    with Database(address) as database:
        make_newer(database)
    for _ in range(2):
        with pytest.raises(StancewatchError, match=r"newer Stancewatch \(schema 9999\)"):
            Database(address)


def test_a_refused_file_keeps_every_byte(tmp_path):
    path = tmp_path / "newer.db"
    with Database(str(path)) as database:
        make_newer(database)
    before = path.read_bytes()
    stancewatch("run", *EXAMPLE, "--db", path, expect=1)
    assert path.read_bytes() == before


def test_a_failed_transaction_leaves_nothing(address):
    def fail_midway(database):
        with database.write() as db:
            db.new_number()
            db.session.flush()
            raise KeyboardInterrupt

    with Database(address) as database:
        with pytest.raises(KeyboardInterrupt):
            fail_midway(database)
        with database.write() as db:
            assert db.new_number() == 1


def test_a_query_may_name_more_values_than_a_statement_holds(desk):
    desk.accept(claim(id="69999"))
    with desk.read() as db:
        assert list(claims.by_key(db, map(str, range(70_000)))) == ["69999"]


def test_keys_and_numbers_go_past_32_bits(desk):
    with desk.write() as db:
        db.counter.last_id = db.counter.last_number = 2**40
    desk.run(claim())
    with desk.read() as db:
        assert claims.named(db, "bridge").number == 2**40 + 1
