"""Measure the readers: cost per article, growth with size, and how soon a limit is refused.

Run `python benchmarks/intake.py`. Each case runs in its own process, under a cap on memory and
processor time, and the exit status is 1 if any misses its target. Times are processor time.
"""

import gzip
import json
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import chain, repeat
from pathlib import Path

from stancewatch.events import Reject
from stancewatch.intake import ReadOptions, parse_articles, read_articles, read_claims

MB = 1_000_000
PARAGRAPH = "The harbour bridge will close in May, the council said on Monday after a vote.\n"
GROWTH, REFUSAL_SECONDS = 11, 2


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float
    reason: str | None


def record(number: int, paragraphs: int = 30) -> str:
    url = f"https://news{number % 50}.example/story/{number}?utm_source=feed"
    fields = {"url": url, "title": "Bridge to close", "published_at": "2024-03-15T10:00:00Z"}
    return json.dumps(fields | {"text": PARAGRAPH * paragraphs})


def json_lines(count: int, paragraphs: int = 30) -> Iterator[str]:
    return (record(number, paragraphs) + "\n" for number in range(count))


def json_array(count: int) -> Iterator[str]:
    return chain(['{"articles":['], (record(n) + "," for n in range(count)), [record(0), "]}"])


def table(count: int) -> Iterator[str]:
    return chain(["id,text\n"], (f'{n},"{PARAGRAPH * 30}"\n' for n in range(count)))


def pages(paragraphs: int) -> Iterator[str]:
    body = "".join(f"<p>On day {n}: {PARAGRAPH}</p>" for n in range(paragraphs))
    return repeat(json.dumps({"html": f"<html><body><article>{body}</article></body></html>"}), 5)


GROWING: dict[str, Callable[[int], Iterable[str]]] = {
    "JSON Lines, 3,000 articles": lambda scale: json_lines(3000 * scale),
    "JSON on one line, 3,000 articles": lambda scale: json_array(3000 * scale),
    "CSV, 3,000 articles": lambda scale: table(3000 * scale),
    "100 articles, each of 95 kB": lambda scale: json_lines(100, 1200 * scale),
    "5 pages, each of 100 kB": lambda scale: pages(1000 * scale),
}
OVERSIZE: dict[str, Callable[[], Iterable[str]]] = {
    "claim of 3,000 characters": lambda: ["a" * 3000],
    "text of 2 MB": lambda: [json.dumps({"text": "a " * MB})],
    "page of 200 MB": lambda: chain(["<html>"], repeat("<p>a" * (MB // 4), 200)),
    "JSON record of 200 MB": lambda: chain(['{"text":"'], repeat("a" * MB, 200), ['"}']),
    "CSV cell of 200 MB": lambda: chain(['id,text\n1,"'], repeat(PARAGRAPH * 12_500, 200), ['"']),
    "feed of 200 MB": lambda: chain(["<rss>"], repeat("a" * MB, 200)),
    "JSON nested a million deep": lambda: ['{"a":' * MB],
}


def read(path: Path, as_claims: bool) -> Cost:
    resource.setrlimit(resource.RLIMIT_AS, (1000 * MB, 1000 * MB))
    resource.setrlimit(resource.RLIMIT_CPU, (120, 120))
    # Imports are paid once, whatever the size of the input.
    warm_up = record(0) + json.dumps({"html": f"<html><p>{PARAGRAPH}</p></html>"})
    list(parse_articles(warm_up.encode(), "", ReadOptions()))
    start, reason = time.process_time(), None
    for event in (read_claims if as_claims else read_articles)(str(path), ReadOptions()):
        if isinstance(event, Reject):
            reason = event.reason
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    return Cost(time.process_time() - start, peak, reason)


def measure(pieces: Iterable[str], *, as_claims: bool = False) -> Cost:
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1) as pool:
        path = Path(folder) / "input.gz"
        with gzip.open(path, "wt", compresslevel=1, encoding="utf-8") as file:
            file.writelines(pieces)
        return pool.submit(read, path, as_claims).result()


def main() -> int:
    missed = []
    for name, make in GROWING.items():
        # The best of three, taken in turn, as a busy machine slows even processor time.
        rounds = [(measure(make(1)), measure(make(10))) for _ in range(3)]
        small, large = (min(costs) for costs in zip(*rounds, strict=True))
        growth = large.seconds / small.seconds
        print(
            f"{name:34} {small.seconds:5.2f} s {small.megabytes:4.0f} MB; ten times: "
            f"{large.seconds:5.2f} s {large.megabytes:4.0f} MB, {growth:.1f} times as long"
        )
        if growth > GROWTH or large.reason:
            missed.append(name)
    for name, make_oversize in OVERSIZE.items():
        cost = measure(make_oversize(), as_claims=name.startswith("claim"))
        print(f"{name:34} {cost.seconds:5.2f} s {cost.megabytes:4.0f} MB; {cost.reason}")
        if cost.seconds > REFUSAL_SECONDS or "limit" not in (cost.reason or ""):
            missed.append(name)
    print(f"Missed: {'; '.join(missed)}" if missed else "Every target was met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
