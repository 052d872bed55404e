"""Labelled pairs, from an FNC-1 style folder or from JSON Lines."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from scipy.cluster.hierarchy import DisjointSet

from stance_models.vocabulary import Article, ModelError, Stance

type Part = Literal["train", "test"]


@dataclass(frozen=True, slots=True)
class Example:
    claim: str
    article: Article
    stance: Stance
    topic: str
    """The claim's topic. Examples on one topic never stand on both sides of a split."""
    kind: str = ""


def is_data_root(path: Path) -> bool:
    """Whether it is the folder of all the public sets, laid out as docs/model.md says."""
    return (path / "fnc-1").is_dir()


def read_examples(path: Path, part: Part) -> list[Example]:
    """Read a JSON Lines file, or the given part of a folder that has more than one."""
    try:
        examples = _read_folder(path, part) if path.is_dir() else list(_read_lines(path))
    except OSError as error:
        raise ModelError(f"Cannot read {error.filename}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise ModelError(f"{path} is not UTF-8 text.") from error
    if not examples:
        raise ModelError(f"{path} holds no labelled pairs.")
    return examples


def _stance(value: str, where: str) -> Stance:
    try:
        return Stance(value.strip().lower())
    except ValueError:
        raise ModelError(f"{where}: {value!r} is none of {', '.join(Stance)}.") from None


def _read_lines(path: Path) -> Iterator[Example]:
    with path.open(encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if not line.strip():
                continue
            where = f"{path}, line {number}"
            try:
                record = json.loads(line)
            except ValueError as error:
                raise ModelError(f"{where}: not JSON ({error}).") from None
            match record:
                case {"claim": str(claim), "text": str(text), "stance": str(stance)}:
                    article = Article(text, str(record.get("title") or ""))
                    topic, kind = str(record.get("topic", claim)), str(record.get("kind", ""))
                    yield Example(claim, article, _stance(stance, where), topic, kind)
                case _:
                    raise ModelError(f"{where}: a pair needs claim, text and stance, as text.")


def _find(folder: Path, word: str, part: Part) -> Path:
    found = sorted(folder.glob(f"*{word}*.csv"))
    if len(found) > 1:
        found = [path for path in found if part in path.name and "unlabeled" not in path.name]
    if len(found) != 1:
        raise ModelError(f"{folder} needs one *{word}*.csv file, or one with {part!r} in its name.")
    return found[0]


def _read_columns(path: Path, *columns: str) -> list[tuple[str, ...]]:
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.DictReader(file, restval="")
        if not set(columns) <= set(rows.fieldnames or ()):
            raise ModelError(f"{path} needs the columns {', '.join(columns)}.")
        return [tuple(row[column] for column in columns) for row in rows]


def _read_folder(folder: Path, part: Part) -> list[Example]:
    bodies = _read_columns(_find(folder, "bodies", part), "Body ID", "articleBody")
    articles = {body: Article(text) for body, text in bodies}
    path = _find(folder, "stances", part)
    rows = [
        (headline, body, _stance(stance, str(path)))
        for headline, body, stance in _read_columns(path, "Headline", "Body ID", "Stance")
    ]
    if missing := {body for _, body, _ in rows} - articles.keys():
        raise ModelError(f"{path} names Body ID {min(missing)}, which has no article.")

    # FNC-1 names no topics. They are the connected components of its related pairs.
    linked: DisjointSet[tuple[str, str]] = DisjointSet()
    for headline, body, stance in rows:
        linked.add(("headline", headline))
        if stance is not Stance.UNRELATED:
            linked.add(("body", body))
            linked.merge(("headline", headline), ("body", body))
    topics: dict[tuple[str, str], str] = {}
    for component in linked.subsets():
        topics |= dict.fromkeys(component, "-".join(min(component)))
    return [
        Example(headline, articles[body], stance, topics["headline", headline])
        for headline, body, stance in rows
    ]
