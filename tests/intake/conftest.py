import json

import pytest

from stancewatch.intake import ReadOptions, parse_articles, parse_claims


def _reader(parse):
    def read(*parts, name="input", **options):
        """Read bytes, text and objects, each on a line of its own, as one file."""
        lines = [json.dumps(p) if isinstance(p, dict | list) else p for p in parts]
        payload = b"\n".join(line.encode() if isinstance(line, str) else line for line in lines)
        return list(parse(payload, name, ReadOptions(**options)))

    return read


@pytest.fixture(scope="session")
def articles():
    return _reader(parse_articles)


@pytest.fixture(scope="session")
def claims():
    return _reader(parse_claims)


@pytest.fixture(scope="session")
def article(articles):
    """The one event that a record with these fields gives."""

    def read(**fields):
        [event] = articles(fields)
        return event

    return read
