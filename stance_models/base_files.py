"""The public models that ours is built on, fetched once and checked against pinned hashes."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from stance_models.vocabulary import ModelError


@dataclass(frozen=True)
class Base:
    repository: str
    revision: str
    sha256: dict[str, str]

    def fetch(self, name: str, folder: Path | None) -> Path:
        """Find one file under `folder`/`repository`, or without a folder on the Hub."""
        path = folder / self.repository / name if folder else self._download(name)
        if not path.is_file():
            raise ModelError(f"{path} is missing. {_advice(str(folder))}")
        if self._is_whole(name, path):
            return path
        if not folder and self._is_whole(name, path := self._download(name, again=True)):
            return path
        raise ModelError(
            f"{path} is damaged or another version: its SHA-256 should be "
            f"{self.sha256[name]}. Fetch it again from {self.address}/{name}"
        )

    @property
    def address(self) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}"

    def _is_whole(self, name: str, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256[name]

    def _download(self, name: str, *, again: bool = False) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            return Path(
                hf_hub_download(self.repository, name, revision=self.revision, force_download=again)
            )
        # The Hub's client lets through the errors of its HTTP library, which share no base.
        except Exception as error:
            raise ModelError(
                f"Cannot download the base model ({type(error).__name__}). {_advice('DIR')} "
                "Then set STANCEWATCH_BASE_DIR=DIR."
            ) from error


READER = Base(
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli",
    "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    {
        "config.json": "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
        "tokenizer.json": "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        "model.safetensors": "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    },
)
EMBEDDER = Base(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model_quantized.onnx": (
            "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1"
        ),
    },
)


def _advice(folder: str) -> str:
    steps = (
        f"{', '.join(base.sha256)} from {base.address}/ into {folder}/{base.repository}/"
        for base in (READER, EMBEDDER)
    )
    return f"Fetch {', and '.join(steps)}."
