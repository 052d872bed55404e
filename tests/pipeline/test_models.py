from dataclasses import replace

import numpy as np

from stance_models.model_file import ModelFile
from stancewatch.pipeline.models import install
from stancewatch.pipeline.work import Worker
from support.desk import AGREES, DENIES, article, claim


def always_denies():
    parts = ModelFile.read().parts
    calibration = parts["calibration"] | {"stances": np.array([[1.0, 0, 99, 0]] * 2)}
    return ModelFile.of(parts | {"calibration": calibration})


def test_another_model_rescores_and_going_back_restores_the_tallies(desk):
    desk.worker = Worker(desk)
    desk.run(claim(), article(AGREES), article(DENIES, "https://b.example/1"))
    before = desk.tallies(), desk.export()

    install(desk, always_denies(), chosen=True)
    assert desk.tallies()["bridge"] == replace(before[0]["bridge"], pending=True)
    desk.run()
    assert desk.counts() == (0, 2, 0)
    assert [entry.cause for entry in desk.feed()] == ["live", "live", "rescore"]

    install(desk, ModelFile.read())
    assert not desk.tallies()["bridge"].pending, "the packaged model must not displace a chosen one"
    install(desk, ModelFile.read(), chosen=True)
    desk.run()
    assert (desk.tallies(), desk.export()) == before


def test_an_upgrade_of_the_package_rescores_once_and_an_older_worker_does_not_undo_it(desk):
    desk.worker = Worker(desk)
    desk.run(claim(), article(AGREES))
    install(desk, always_denies())
    install(desk, ModelFile.read())
    desk.run()
    assert desk.counts() == (0, 1, 0)
