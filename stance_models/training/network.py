"""The stance stage in torch: the base NLI model, a fourth class, and a low-rank adapter."""

from pathlib import Path
from typing import Any

import numpy as np
import peft
import torch
import transformers

from stance_models.base_files import READER
from stance_models.model_file import Arrays
from stance_models.prompts import REACH

RANK = 32
_FROZEN_LAYERS = 4
# The base's entailment, contradiction and neutral start as agree, disagree, discuss and unrelated.
_STARTS_AS = [0, 2, 1, 1]


def load_network(base_dir: Path | None) -> Any:
    """The base model with an adapter that changes nothing yet."""
    transformers.logging.disable_progress_bar()
    files = [READER.fetch(name, base_dir) for name in READER.sha256]
    network = transformers.AutoModelForSequenceClassification.from_pretrained(
        files[0].parent, dtype=torch.float32, hidden_dropout_prob=0, attention_probs_dropout_prob=0
    )
    encoder = network.deberta.encoder
    middle = encoder.rel_embeddings.num_embeddings // 2
    near = encoder.rel_embeddings.weight[middle - REACH : middle + REACH]
    encoder.rel_embeddings = torch.nn.Embedding.from_pretrained(near.detach().clone())
    for layer in encoder.layer:
        layer.attention.self.pos_ebd_size = REACH

    head = network.classifier
    head.weight = torch.nn.Parameter(head.weight.detach()[_STARTS_AS])
    head.bias = torch.nn.Parameter(head.bias.detach()[_STARTS_AS])
    config = peft.LoraConfig(
        r=RANK,
        lora_alpha=RANK,
        target_modules=["query_proj", "key_proj", "value_proj", "dense"],
        layers_to_transform=list(range(_FROZEN_LAYERS, len(encoder.layer))),
    )
    network = peft.inject_adapter_in_model(config, network)
    head.requires_grad_(True)
    return network


def _trained(network: Any) -> dict[str, torch.nn.Parameter]:
    return {
        name.replace(".default.weight", ""): parameter
        for name, parameter in network.named_parameters()
        if parameter.requires_grad
    }


def adapter_of(network: Any) -> Arrays:
    """What training changed: `<layer>.lora_A`, `<layer>.lora_B` and the classifier."""
    return {name: value.detach().half().numpy() for name, value in _trained(network).items()}


def set_adapter(network: Any, adapter: Arrays) -> None:
    for name, parameter in _trained(network).items():
        parameter.data.copy_(torch.tensor(adapter[name]))


def logits_of(network: Any, prompts: list[list[int]]) -> torch.Tensor:
    rows = [torch.tensor(prompt) for prompt in prompts]
    tokens = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True)
    mask = torch.arange(tokens.shape[1]) < torch.tensor([len(row) for row in rows])[:, None]
    logits: torch.Tensor = network(tokens, attention_mask=mask.long()).logits
    return logits.float()


def input_ranges(network: Any, prompts: list[list[int]]) -> Arrays:
    """The largest value on each input of each dense layer of the encoder, for quantising."""
    ranges: Arrays = {}

    def watch(name: str, module: torch.nn.Module) -> Any:
        def note(_: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
            # The same layers also project the positions, which the graph holds as constants.
            if inputs[0].shape[1] != 2 * REACH:
                largest = inputs[0].abs().amax(dim=(0, 1)).half().numpy()
                ranges[name] = np.maximum(ranges.get(name, largest), largest)

        return module.register_forward_pre_hook(note)

    hooks = [
        watch(name, module)
        for name, module in network.named_modules()
        if ".layer." in name and name.endswith(("_proj", "dense"))
    ]
    with torch.inference_mode():
        for prompt in prompts:
            logits_of(network, [prompt])
    for hook in hooks:
        hook.remove()
    return ranges
