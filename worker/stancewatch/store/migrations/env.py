"""Alembic's entry point, run by `schema.migrate` on its connection."""

from alembic import context

from stancewatch.store.schema import VERSION_TABLE
from stancewatch.store.tables import Table

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=Table.metadata,
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
