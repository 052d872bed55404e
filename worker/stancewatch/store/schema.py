"""Which version of the schema a database has, and how it gets the latest."""

from pathlib import Path

import sqlalchemy as sa

from stancewatch.events import StancewatchError

VERSIONS = ("0001",)
"""Every migration, oldest first. Listed here so that an up-to-date database loads no Alembic."""
LATEST = VERSIONS[-1]
VERSION_TABLE = "stancewatch_version"
MIGRATIONS = Path(__file__).with_name("migrations")

_MIGRATION_LOCK = 0x5374616E6365


def version(connection: sa.Connection, name: str) -> str | None:
    """None for a database without our tables. Raises if a newer Stancewatch wrote it."""
    if not sa.inspect(connection).has_table(VERSION_TABLE):
        return None
    found: str | None = connection.scalar(
        sa.table(VERSION_TABLE, sa.column("version_num")).select()
    )
    if found is not None and found not in VERSIONS:
        raise StancewatchError(
            f"The database {name} is from a newer Stancewatch (schema {found}). "
            "Upgrade to use it; nothing was changed."
        )
    return found


def migrate(connection: sa.Connection) -> None:
    """Run the missing migrations in the caller's write transaction, one process at a time."""
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
