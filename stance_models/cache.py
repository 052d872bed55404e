"""The files that serving needs, made on first use from the base models and what we trained."""

import hashlib
import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import numpy as np
from filelock import FileLock
from safetensors import safe_open

from stance_models.base_files import READER, Base
from stance_models.model_file import Arrays
from stance_models.options import Options
from stance_models.vocabulary import ModelError

log = logging.getLogger(__name__)

_EMBEDDINGS = "deberta.embeddings.word_embeddings.weight"


def _cached(name: str, options: Options, write: Callable[[BinaryIO], object]) -> Path:
    """A file is in the cache whole or not at all, whoever else is making it or was killed."""
    path = options.cache / name
    try:
        if not path.exists():
            options.cache.mkdir(parents=True, exist_ok=True)
            with FileLock(options.cache / "lock"):
                if not path.exists():
                    partial = options.cache / "partial"
                    with partial.open("wb") as file:
                        write(file)
                        file.flush()
                        os.fsync(file.fileno())
                    partial.replace(path)
    except OSError as error:
        raise ModelError(
            f"Cannot prepare the model in {options.cache}: {error.strerror}. "
            "STANCEWATCH_CACHE_DIR names another folder."
        ) from error
    return path


def base_file(base: Base, name: str, options: Options) -> Path:
    def write(file: BinaryIO) -> None:
        with base.fetch(name, options.bases).open("rb") as source:
            shutil.copyfileobj(source, file)

    return _cached(f"{base.sha256[name][:16]}-{Path(name).name}", options, write)


def word_embeddings(options: Options) -> Path:
    """The reader's largest table, apart from its graph so that only rows in use take memory."""

    def write(file: BinaryIO) -> None:
        log.info("Fetching the base model (370 MB). This happens once.")
        with safe_open(READER.fetch("model.safetensors", options.bases), "numpy") as base:
            np.save(file, base.get_tensor(_EMBEDDINGS))

    return _cached(f"{READER.sha256['model.safetensors'][:16]}-words.npy", options, write)


def stance_graph(adapter: Arrays, ranges: Arrays, options: Options) -> Path:
    """The base model with the adapter merged in, quantised."""

    def write(file: BinaryIO) -> None:
        from stance_models.graph import build_graph

        log.info("Preparing the stance model. This happens once.")
        with safe_open(READER.fetch("model.safetensors", options.bases), "numpy") as base:
            names = set(base.keys()) - {_EMBEDDINGS}
            weights = {name: base.get_tensor(name) for name in names}
        file.write(build_graph(weights | adapter, ranges).SerializeToString())

    key = hashlib.sha256(Path(__file__).with_name("graph.py").read_bytes())
    for arrays in (adapter, ranges):
        for name in sorted(arrays):
            key.update(arrays[name])
    return _cached(f"{key.hexdigest()[:16]}-stance.onnx", options, write)
