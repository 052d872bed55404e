"""Everything that we trained, as one safetensors file. It holds no code and no pickle."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from importlib import resources
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from stance_models.vocabulary import ModelError

type Arrays = dict[str, NDArray[Any]]

FORMAT = 1


@dataclass(frozen=True)
class ModelFile:
    """Named parts, each a set of named arrays."""

    data: bytes

    @classmethod
    def of(cls, parts: dict[str, Arrays]) -> Self:
        tensors: Arrays = {
            f"{part}/{name}": np.ascontiguousarray(array)
            for part, arrays in parts.items()
            for name, array in arrays.items()
        }
        return cls(safetensors.numpy.save(tensors | {"format": np.array([FORMAT])}))

    @classmethod
    def read(cls, path: Path | None = None) -> Self:
        """Read a model from a path, or without one the model that ships in the package."""
        source = path or resources.files("stance_models") / "shipped" / "model.safetensors"
        try:
            return cls(source.read_bytes())
        except OSError as error:
            raise ModelError(f"Cannot read the model {source}: {error.strerror}.") from error

    @cached_property
    def version(self) -> str:
        return hashlib.sha256(self.data).hexdigest()[:12]

    @cached_property
    def parts(self) -> dict[str, Arrays]:
        try:
            tensors = safetensors.numpy.load(self.data)
            written_in = int(tensors.pop("format")[0])
        except (safetensors.SafetensorError, KeyError) as error:
            raise ModelError("The model file is damaged, or is not a Stancewatch model.") from error
        if written_in > FORMAT:
            raise ModelError("The model file is from a newer Stancewatch. Upgrade to use it.")
        parts: dict[str, Arrays] = {}
        for key, array in tensors.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = array
        return parts
