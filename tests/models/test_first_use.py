"""Fetching the base models, from a stand-in Hub on loopback or from a folder."""

import hashlib
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import safetensors.numpy

from stance_models import Cascade, ModelError
from stance_models.base_files import EMBEDDER, READER
from stance_models.model_file import ModelFile
from stance_models.options import Options
from support.command import COMMAND, rows, stancewatch, write_lines
from support.desk import BRIDGE, DENIES


@pytest.fixture(scope="module")
def bases(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bases")
    for base in READER, EMBEDDER:
        for name in base.sha256:
            link = folder / base.repository / name
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(base.fetch(name, Options().bases))
    return folder


@pytest.fixture
def hub(bases):
    """Serves the real files. While `stall` is set, it stops halfway through the largest."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            repository, _, rest = self.path.strip("/").partition("/resolve/")
            revision, _, name = rest.partition("/")
            if not name:
                self.send_error(404)
                return b""
            data = (bases / repository / name).read_bytes()
            self.send_response(200)
            self.send_header("X-Repo-Commit", revision)
            self.send_header("ETag", hashlib.sha256(self.path.encode()).hexdigest())
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return data

        def do_GET(self):
            data = self.do_HEAD()
            if server.stall and self.path.endswith(".safetensors"):
                self.wfile.write(data[:30_000_000])
                server.stalled.set()
                self.rfile.read()
            else:
                self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.stall, server.stalled = False, threading.Event()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.fixture
def new_machine(tmp_path):
    """The variables of a machine with empty caches, and a file of one pair."""
    caches = {"HF_HOME": str(tmp_path / "hub"), "STANCEWATCH_CACHE_DIR": str(tmp_path / "cache")}
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("HF_", "STANCEWATCH_"))}
    return kept | caches, write_lines(tmp_path / "pair.jsonl", [{"claim": BRIDGE, "text": DENIES}])


def test_after_a_download_is_killed_two_processes_start_at_once(hub, new_machine):
    env, pair = new_machine
    env["HF_ENDPOINT"] = f"http://127.0.0.1:{hub.server_port}"
    hub.stall = True
    with subprocess.Popen([COMMAND, "predict", pair], env=env) as first:
        assert hub.stalled.wait(300)
        first.kill()
    hub.stall = False
    both = [
        subprocess.Popen([COMMAND, "predict", pair], env=env, stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    answers = [process.communicate()[0] for process in both]
    assert answers == [stancewatch("predict", pair).stdout] * 2
    assert rows("predict", pair, env=env | {"HF_HUB_OFFLINE": "1"})[0]["stance"] == "disagree"


def test_with_no_network_the_error_says_what_to_fetch_and_a_folder_then_serves(new_machine, bases):
    env, pair = new_machine
    env["HF_HUB_OFFLINE"] = "1"
    error = stancewatch("predict", pair, env=env, expect=1).stderr.splitlines()[-1]
    for base in READER, EMBEDDER:
        assert f"{', '.join(base.sha256)} from {base.address}/ into DIR/{base.repository}/" in error
    assert rows("predict", pair, "--base-dir", bases, env=env)[0]["stance"] == "disagree"


def test_a_base_file_with_another_hash_is_refused(tmp_path):
    (tmp_path / READER.repository).mkdir(parents=True)
    (tmp_path / READER.repository / "tokenizer.json").write_text("{}")
    with pytest.raises(ModelError, match="damaged or another version"):
        Cascade(options=Options(base_dir=tmp_path, cache_dir=tmp_path / "cache"))
    assert not list((tmp_path / "cache").glob("*.json"))


def test_a_model_from_a_newer_version_is_refused():
    with pytest.raises(ModelError, match="newer Stancewatch"):
        Cascade(ModelFile(safetensors.numpy.save({"format": np.array([2])})))


def test_a_damaged_cache_is_named(tmp_path):
    (tmp_path / f"{READER.sha256['tokenizer.json'][:16]}-tokenizer.json").write_text("{")
    with pytest.raises(ModelError, match=f"delete {tmp_path}"):
        Cascade(options=Options(cache_dir=tmp_path))
