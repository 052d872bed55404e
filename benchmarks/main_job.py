"""Time the main job on Emergent's claims and FNC-1's training articles, and check what it stored.

python benchmarks/main_job.py ../shared/data [DATABASE]
"""

import csv
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

COMMAND = Path(sys.executable).with_name("stancewatch")


def rows(*arguments: str | Path) -> list[dict]:
    printed = subprocess.check_output([COMMAND, *arguments, "--format=jsonl"])
    return [json.loads(line) for line in printed.splitlines()]


def main(data: Path, db: str) -> None:
    claims, articles = data / "emergent/claims.jsonl", data / "fnc-1/train_bodies.csv"
    started = time.perf_counter()
    tallies = rows("run", "--claims", claims, "--articles", articles, "--db", db)
    seconds = time.perf_counter() - started
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000
    print(f"{seconds:.0f} s, {peak:.0f} MB at the peak")

    covered = sum(row["agree"] + row["disagree"] + row["discuss"] > 0 for row in tallies)
    print(f"{covered} of {len(tallies)} claims have coverage")
    with articles.open(encoding="utf-8") as file:
        texts = {row["Body ID"]: row["articleBody"] for row in csv.DictReader(file)}
    export = rows("export", "--db", db)
    verbatim = [
        passage in texts[row["article_id"]] for row in export for passage in row["evidence"]
    ]
    print(f"{len(export)} votes: {dict(Counter(row['stance'] for row in export))}")
    print(f"{sum(verbatim)} of {len(verbatim)} passages are verbatim")
    subprocess.run([COMMAND, "check", "--db", db], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else f"{folder}/benchmark.db")
