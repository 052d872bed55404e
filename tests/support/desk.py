"""A database and a worker with the shipped model, driven as the commands drive them."""

import json

from stance_models.model_file import ModelFile
from stancewatch import intake
from stancewatch.pipeline.accept import accept
from stancewatch.pipeline.check import check_claims
from stancewatch.pipeline.models import install
from stancewatch.pipeline.work import Worker
from stancewatch.store import exports, tallies
from stancewatch.store.database import Database

BRIDGE = "The Port Averly harbour bridge will close in May"
WATER = "Tap water in Kelsmoor is making children ill"
AGREES = (
    "The Port Averly harbour bridge will close in May, the harbour master confirmed on Monday. "
    "Engineers will replace the deck and the lifting gear, and a ferry will carry commuters."
)
AGREES_TOO = "Drivers face a long detour when the harbour bridge at Port Averly closes in May."
DENIES = (
    "The Port Averly harbour bridge will not close in May, the mayor said. "
    "She called the rumour false."
)
DISCUSSES = "The Port Averly harbour bridge may close in May, unnamed sources reportedly claim."
OFF_TOPIC = "Sow broad beans in autumn, and pinch out their tips when the first pods form."


def _parsed(parse, record):
    [event] = parse(json.dumps(record).encode(), "test.jsonl", intake.ReadOptions())
    return event


def claim(text=BRIDGE, id="bridge", **fields):
    return _parsed(intake.parse_claims, {"text": text, "id": id, **fields})


def article(text, url="https://a.example/1", **fields):
    return _parsed(intake.parse_articles, {"text": text, "url": url, **fields})


class Desk(Database):
    def __init__(self, address, cascade):
        super().__init__(address)
        install(self, ModelFile.read())
        self.worker = Worker(self, lambda _: cascade)

    def accept(self, *events):
        return [receipt.outcome for receipt in accept(self, events)]

    def work(self):
        for _ in self.worker.drain():
            pass

    def run(self, *events):
        outcomes = self.accept(*events)
        self.work()
        assert self.faults() == []
        return outcomes

    def faults(self):
        with self.read() as db:
            return [fault for faults in check_claims(db) for fault in faults]

    def tallies(self):
        with self.read() as db:
            return {row.claim_id: row for row in tallies.rows(db)}

    def counts(self, claim_id="bridge"):
        row = self.tallies()[claim_id]
        return row.agree, row.disagree, row.discuss

    def export(self):
        with self.read() as db:
            return list(exports.rows(db))

    def feed(self):
        with self.read() as db:
            return list(exports.feed(db))
