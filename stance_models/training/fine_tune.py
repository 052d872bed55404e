"""Fine-tune the stance stage, with a checkpoint to resume from."""

import itertools
import logging
import random
from pathlib import Path
from typing import Any

import torch
import transformers

from stance_models.model_file import Arrays
from stance_models.training.lessons import Lesson
from stance_models.training.network import adapter_of, load_network, logits_of
from stance_models.vocabulary import Progress

log = logging.getLogger(__name__)

type Group = tuple[Lesson, ...]

_GROUP = 8
_GROUPS_IN_BATCH = 2
_RATE = 4e-4
_CHECKPOINT_STEPS = 50


def fine_tune(
    lessons: list[Lesson],
    drills: list[Lesson],
    checkpoint: Path,
    base_dir: Path | None,
    progress: Progress,
) -> Arrays:
    """Make one pass over `lessons`, adding `drills` to the last batches. Return the adapter."""
    torch.manual_seed(0)
    network = load_network(base_dir)
    trained = {name: value for name, value in network.named_parameters() if value.requires_grad}
    # Where the processor has bfloat16 it is three times as fast; elsewhere it is far slower.
    half = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
    if half:
        _halve_frozen_layers(network)

    batches = _batches(lessons, drills)
    optimiser = torch.optim.AdamW(trained.values(), lr=_RATE, weight_decay=0.01, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(
        optimiser, len(batches) // 20, len(batches)
    )
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(saved["trained"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        schedule.load_state_dict(saved["schedule"])

    losses = []
    for step in range(schedule.last_epoch + 1, len(batches) + 1):
        losses.append(_backward(network, batches[step - 1], half=half))
        torch.nn.utils.clip_grad_norm_(trained.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        if step % _CHECKPOINT_STEPS == 0 or step == len(batches):
            state = {"optimiser": optimiser.state_dict(), "schedule": schedule.state_dict()}
            partial = checkpoint.with_suffix(".partial")
            torch.save(state | {"trained": trained}, partial)
            partial.replace(checkpoint)
            log.info("Step %d of %d: loss %.3f", step, len(batches), sum(losses) / len(losses))
            losses.clear()
        progress("Fine-tuning", step, len(batches))
    return adapter_of(network)


def _halve_frozen_layers(network: Any) -> None:
    """Cast once what autocast would cast at every step."""
    for module in network.modules():
        if isinstance(module, torch.nn.Linear) and not module.weight.requires_grad:
            module.bfloat16()


def _batches(lessons: list[Lesson], drills: list[Lesson]) -> list[tuple[Group, ...]]:
    """Each batch is a few groups, and each group is of like length to spend little on padding."""
    groups = [
        group
        for pool in itertools.batched(lessons, 50 * _GROUP, strict=False)
        for group in itertools.batched(sorted(pool, key=lambda x: len(x[0])), _GROUP, strict=False)
    ]
    random.Random(0).shuffle(groups)
    batches = list(itertools.batched(groups, _GROUPS_IN_BATCH, strict=False))
    for back, group in enumerate(itertools.batched(drills, _GROUP // 2, strict=False), 1):
        batches[-back] += (group,)
    return batches


def _backward(network: Any, batch: tuple[Group, ...], *, half: bool) -> float:
    total = 0.0
    for group in batch:
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            logits = logits_of(network, [tokens for tokens, _ in group])
        answers = torch.tensor([stance for _, stance in group])
        loss = torch.nn.functional.cross_entropy(logits, answers, label_smoothing=0.03)
        loss = loss * len(group) / sum(map(len, batch))
        torch.autograd.backward(loss)
        total += loss.item()
    return total
