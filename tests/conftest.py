import os
import uuid

import psycopg
import pytest
import sqlalchemy as sa

from stance_models import Cascade
from support import postgres
from support.command import ROOT
from support.desk import Desk

# A developer's own settings must not point a test at their database.
for _name in list(os.environ):
    if _name.startswith("STANCEWATCH_") and not _name.endswith(("_DIR", "_TEST_POSTGRES")):
        del os.environ[_name]


@pytest.fixture(scope="session")
def cascade():
    return Cascade()


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        postgres.missing("needs the public data sets in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def postgres_url():
    with postgres.server() as url:
        yield url


@pytest.fixture
def new_postgres(postgres_url):
    """Makes empty databases, and returns their URLs."""
    names = []
    with psycopg.connect(postgres_url, autocommit=True) as admin:

        def create():
            names.append(f"test_{uuid.uuid4().hex}")
            admin.execute(f"CREATE DATABASE {names[-1]}")
            url = sa.make_url(postgres_url).set(database=names[-1])
            return url.render_as_string(hide_password=False)

        yield create
        for name in names:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def new_address(request, tmp_path):
    """Makes values for `--db`. A test that uses it runs on both databases."""
    if request.param == "postgres":
        return request.getfixturevalue("new_postgres")
    return lambda: str(tmp_path / f"{uuid.uuid4().hex}.db")


@pytest.fixture
def address(new_address):
    return new_address()


@pytest.fixture
def desk(address, cascade):
    with Desk(address, cascade) as opened:
        yield opened
