"""A real PostgreSQL: one that is named, else a container, else a local server."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest


def docker_answers():
    """A `docker` command proves no engine, but the engine's own version does."""
    command = ["docker", "version", "--format={{.Server.Version}}"]
    return shutil.which("docker") and subprocess.run(command, capture_output=True).returncode == 0


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def missing(reason):
    """Skip a test on a machine that lacks what it needs. CI must lack nothing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


class LocalPostgres:
    """A server in a temporary folder, which a test may stop and start again."""

    def __enter__(self):
        found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
        if not any(found):
            missing("needs PostgreSQL: install it, start Docker, or set STANCEWATCH_TEST_POSTGRES")
        self._programs = Path(next(filter(None, found))).resolve().parent
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        self.folder = Path(tempfile.mkdtemp(prefix="stancewatch-postgres-"))
        if self._user:
            shutil.chown(self.folder, self._user)
        self.port = free_port()
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}/postgres"
        self._run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8")
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "data" / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder} -c fsync=off"
        self._run("pg_ctl", "start", "--wait", "--log=log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode=immediate")

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata=data", *arguments]
        subprocess.run(
            command, cwd=self.folder, user=self._user, stdout=subprocess.DEVNULL, check=True
        )


@contextmanager
def server():
    """Yield the URL of a database from which others can be created."""
    if url := os.environ.get("STANCEWATCH_TEST_POSTGRES"):
        yield url
    elif docker_answers():
        from testcontainers.community.postgres import PostgresContainer

        with PostgresContainer("postgres:alpine", driver=None) as container:
            yield container.get_connection_url()
    else:
        with LocalPostgres() as local:
            yield local.url
