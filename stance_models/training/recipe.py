"""Train every stage, in order, and write the model."""

import hashlib
import logging
from dataclasses import asdict
from pathlib import Path

import torch

from stance_models.base_files import READER
from stance_models.cache import base_file
from stance_models.cascade import Cascade
from stance_models.embedding import Embedder
from stance_models.model_file import Arrays, ModelFile
from stance_models.options import Options
from stance_models.prompts import Prompter
from stance_models.training import network
from stance_models.training.calibration import UNCALIBRATED, calibrate
from stance_models.training.cues import fit_cues
from stance_models.training.drills import drills
from stance_models.training.fine_tune import fine_tune
from stance_models.training.lessons import Lesson, as_lessons, draw_lessons
from stance_models.training.lexicon import draw_lexicon
from stance_models.training.rarities import fit_rarities
from stance_models.training.relatedness import fit_relatedness
from stance_models.training.sources import read_sources
from stance_models.training.stories import read_stories
from stance_models.vocabulary import ModelError, Progress

log = logging.getLogger(__name__)

_RANGE_LESSONS = 64


def train(data: list[Path], out: Path, options: Options, progress: Progress) -> ModelFile:
    if out.is_dir() or not out.parent.is_dir():
        raise ModelError(f"Cannot write {out}: name a file in a folder that exists.")
    torch.set_num_threads(options.cores)
    stories = read_stories()
    sources = read_sources(data, stories)
    examples = [example for source in sources for example in source.training]
    topics = {example.topic for example in examples}
    stories = [story for story in stories if story.topic in topics]

    log.info("Fitting term rarities, evidence cues and relatedness.")
    rarities = fit_rarities(examples)
    cues = fit_cues(
        stories,
        [example for source in sources if source.plain_claims for example in source.training],
    )
    lexicon = draw_lexicon(options)
    screen, scorer = fit_relatedness(sources, rarities, lexicon, Embedder(options))
    parts = {
        "rarities": asdict(rarities),
        "lexicon": asdict(lexicon),
        "screen": asdict(screen),
        "scorer": asdict(scorer),
        "cues": asdict(cues),
    }

    prompter = Prompter(base_file(READER, "tokenizer.json", options), cues)
    lessons = draw_lessons(sources, rarities, prompter)
    late = as_lessons(drills(stories, len(lessons) // 16), rarities, prompter)
    # Named for its lessons, so that a run on other data never resumes from it.
    checkpoint = out.with_suffix(f".{hashlib.sha256(repr(lessons).encode()).hexdigest()[:8]}.pt")
    log.info("Fine-tuning on %d pairs, with a checkpoint in %s.", len(lessons), checkpoint)
    parts["adapter"] = fine_tune(lessons, late, checkpoint, options.bases, progress)
    parts["ranges"] = _ranges(parts["adapter"], lessons, options)

    log.info("Calibrating on held-out topics.")
    cascade = Cascade(ModelFile.of(parts | {"calibration": asdict(UNCALIBRATED)}), options)
    model = ModelFile.of(parts | {"calibration": asdict(calibrate(cascade, sources, progress))})
    partial = out.with_suffix(".partial")
    partial.write_bytes(model.data)
    partial.replace(out)
    checkpoint.unlink()
    return model


def _ranges(adapter: Arrays, lessons: list[Lesson], options: Options) -> Arrays:
    trained = network.load_network(options.bases)
    network.set_adapter(trained, adapter)
    return network.input_ranges(trained, [tokens for tokens, _ in lessons[:_RANGE_LESSONS]])
