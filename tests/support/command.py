"""The installed command, in a process of its own."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ["--claims", ROOT / "examples/claims.csv", "--articles", ROOT / "examples/articles.jsonl"]
COMMAND = Path(sys.executable).with_name("stancewatch")


def stancewatch(*arguments, expect=0, **options):
    done = subprocess.run(
        [COMMAND, *arguments], capture_output=True, encoding="utf-8", timeout=900, **options
    )
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == expect, done.stderr
    return done


def rows(*arguments, **options):
    return [json.loads(line) for line in stancewatch(*arguments, **options).stdout.splitlines()]


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path
