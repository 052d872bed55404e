"""The shipped model with faults put in. They live here so that a new process can import them."""

import os

from stance_models import Cascade
from stancewatch import settings
from stancewatch.pipeline.work import Worker
from stancewatch.store.database import Database

POISON = "xyzzy"


class Raises(Cascade):
    """Fails on any claim or article that holds the word POISON."""

    def read(self, index, articles, only=None):
        if any(POISON in each.text for each in [*index.claims, *articles]):
            self.fail()
        return super().read(index, articles, only)

    def fail(self):
        raise BaseException("poisoned")


class Dies(Raises):
    def fail(self):
        os._exit(9)


def work_until_dead(address):
    settings.LEASE_SECONDS = 0.5
    with Database(address) as database:
        for _ in Worker(database, Dies).drain():
            pass
