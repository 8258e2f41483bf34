"""The one training loop for every neural model: seeded, resumable, and on a GPU where there is one."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from jurigraph.progress import blocks, track
from jurigraph.treaties.network import Array

Inputs = Callable[[Sequence[int]], dict[str, torch.Tensor]]
Loss = Callable[[Sequence[int]], torch.Tensor]
DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
_BATCH = 16
_STEPS_PER_CHECKPOINT = 200


def _batches(lengths: Array, size: int, random: np.random.Generator) -> list[list[int]]:
    """Of like length, so that little is padding."""
    order = np.argsort(lengths * random.uniform(0.85, 1.15, len(lengths)))
    parts = [order[part].tolist() for part in blocks(len(order), size)]
    return [parts[index] for index in random.permutation(len(parts))]


def _logits(module: torch.nn.Module, batch: dict[str, torch.Tensor]) -> Any:
    output = module(**{name: tensor.to(DEVICE) for name, tensor in batch.items()})
    return getattr(output, "logits", output)


def class_loss(module: torch.nn.Module, inputs: Inputs, targets: Array) -> Loss:
    """For a module that scores classes, which `targets` numbers from 0."""
    return lambda batch: torch.nn.functional.cross_entropy(
        _logits(module, inputs(batch)), torch.as_tensor(targets[list(batch)], device=DEVICE)
    )


def fit(
    module: torch.nn.Module,
    loss_of: Loss,
    lengths: Array,
    epochs: int,
    rate: float,
    seed: int,
    checkpoint: Path,
    batch_size: int = _BATCH,
) -> list[float]:
    """Returns the loss at each step. A run that finds its checkpoint goes on from there, to the same result."""
    random = np.random.default_rng(seed)
    steps = [batch for _ in range(epochs) for batch in _batches(lengths, batch_size, random)]
    optimiser = torch.optim.AdamW(module.to(DEVICE).parameters(), rate, fused=True)
    losses: list[float] = []
    if checkpoint.exists():
        saved = torch.load(checkpoint, DEVICE, weights_only=True)
        module.load_state_dict(saved["module"])
        optimiser.load_state_dict(saved["optimiser"])
        losses = saved["losses"]
    module.train()
    for step in track(range(len(losses), len(steps)), "Training"):
        torch.manual_seed(seed * 1_000_003 + step)
        done = (step + 1) / (len(steps) + 1)
        optimiser.param_groups[0]["lr"] = rate * min(done / 0.1, (1 - done) / 0.9)
        loss = loss_of(steps[step])
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(module.parameters(), 1)
        optimiser.step()
        losses.append(loss.item())
        if len(losses) % _STEPS_PER_CHECKPOINT == 0 or len(losses) == len(steps):
            draft = checkpoint.with_suffix(".draft")
            torch.save({"module": module.state_dict(), "optimiser": optimiser.state_dict(), "losses": losses}, draft)
            draft.replace(checkpoint)
    return losses


def predict(module: torch.nn.Module, inputs: Inputs, lengths: Array) -> Array:
    order = np.argsort(lengths, kind="stable")
    module.eval()
    with torch.inference_mode():
        logits = [_logits(module, inputs(order[part].tolist())).cpu().numpy() for part in blocks(len(order), _BATCH)]
    return np.asarray(np.concatenate(logits).argmax(axis=1)[np.argsort(order)])
