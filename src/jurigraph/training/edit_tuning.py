"""Fine-tuning the edit model on the shipped labels."""

import json
import random
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from torch.nn import functional

from jurigraph.options import KINDS
from jurigraph.progress import log
from jurigraph.store import fingerprint
from jurigraph.training import edit_examples, loop
from jurigraph.training.edit_examples import Example
from jurigraph.training.edit_network import BASE, PADDING, EditNetwork
from jurigraph.treaties.judge.edit_model import (
    DICTIONARY,
    LONGEST_INPUT,
    TOKENIZER,
    Tokenised,
    tokenised,
)
from jurigraph.treaties.training.edit import labelled_pairs
from jurigraph.treaties.training.edit_labels import TRAINING, marked_pairs, written_edits

_RATE, _BATCH = 7e-5, 16
_PASSES_OVER_WRITTEN, _PASSES_OVER_REAL = 2, 1  # written edits are combined anew in each pass
_KIND_WEIGHT = 0.2  # of the kind, beside the verdict
_TARGETS_PER_BATCH = 3 * _BATCH  # about; a fixed divisor gives every target the same say
# Of the base's 128,000 tokens, commonest first, these are kept beside those that the labels use.
_COMMON_TOKENS, _COMMON_WORDS = 6000, 50_000
_WORD_START = "▁"


def fine_tune(edit: Path, out: Path, limit: int | None = None) -> EditNetwork:
    """Writes the tokenizer and the dictionary to `out`, and resumes from a checkpoint there."""
    import transformers

    transformers.logging.set_verbosity_error()
    torch.manual_seed(0)
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    dictionary = _whole_words(tokenizer)
    examples = _examples(edit, dictionary)[:limit]
    tokenizer, vocabulary = _pruned(tokenizer, (text for each in examples for text in each.excerpt.texts))
    out.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(out / TOKENIZER), pretty=False)
    (out / DICTIONARY).write_text("\n".join(sorted(dictionary)), encoding="utf-8")
    network = EditNetwork(transformers.AutoModel.from_pretrained(BASE), vocabulary)
    checkpoint = out / f"checkpoint-{fingerprint([each.excerpt.texts for each in examples])}.pt"
    _teach(network, examples, tokenised(tokenizer, [each.excerpt for each in examples]), checkpoint)
    return network


def _teach(network: EditNetwork, examples: Sequence[Example], inputs: Sequence[Tokenised], checkpoint: Path) -> None:
    readable = [index for index, each in enumerate(inputs) if len(each.ids) <= LONGEST_INPUT]

    def loss_of(batch: Sequence[int]) -> torch.Tensor:
        chosen = [readable[index] for index in batch]
        with torch.autocast("cuda", torch.bfloat16, enabled=loop.DEVICE.type == "cuda"):
            scores = network(*_padded([inputs[index] for index in chosen]))
        return _loss(scores.float(), [examples[index] for index in chosen])

    lengths = np.array([len(inputs[index].ids) for index in readable])
    log.info("Training the edit model on %d excerpts, with %d tokens", len(lengths), lengths.sum())
    loop.fit(network, loss_of, lengths, 1, _RATE, 0, checkpoint, _BATCH)


def _padded(batch: Sequence[Tokenised]) -> tuple[torch.Tensor, torch.Tensor]:
    length, most_changes = max(len(each.ids) for each in batch), max(len(each.changes) for each in batch)
    ids = np.full((len(batch), length), PADDING, np.int64)
    changes = np.zeros((len(batch), most_changes, 2, length), np.float32)
    for row, each in enumerate(batch):
        ids[row, : len(each.ids)] = each.ids
        changes[row, : len(each.changes), :, : len(each.ids)] = each.changes
    return torch.as_tensor(ids, device=loop.DEVICE), torch.as_tensor(changes, device=loop.DEVICE)


def _examples(edit: Path, dictionary: Collection[str]) -> list[Example]:
    """None holds a sentence of `legal-pairs`, so that those pairs can weigh and measure what the model says."""
    pairs = labelled_pairs(edit)
    kept_out = pl.concat(pairs.filter(set="legal-pairs")[side] for side in "ab").implode()
    is_free = ~pl.any_horizontal(pl.col("a", "b").is_in(kept_out))
    written, marked = written_edits(edit).filter(is_free, set=TRAINING), marked_pairs(edit).filter(is_free)
    further = pairs.filter(is_free).join(marked, on=["a", "b"], how="anti", maintain_order="left")
    chance = random.Random(0)
    examples = _PASSES_OVER_REAL * [
        *edit_examples.from_marked_pairs(marked, dictionary),
        *edit_examples.from_labelled_pairs(further, dictionary),
    ]
    for _ in range(_PASSES_OVER_WRITTEN):
        examples += edit_examples.from_written_edits(written, dictionary, chance)
    chance.shuffle(examples)
    return examples


def _loss(scores: torch.Tensor, examples: Sequence[Example]) -> torch.Tensor:
    """A group of changes is harmless only if each of them is."""
    owners, targets = zip(
        *((row, each) for row, example in enumerate(examples) for each in example.targets), strict=True
    )
    members, kinds = torch.zeros(len(targets), scores.shape[1]), torch.zeros(len(targets), len(KINDS))
    for number, (row, target) in enumerate(zip(owners, targets, strict=True)):
        members[number, [examples[row].excerpt.changes.index(index) for index in target.changes]] = 1
        kinds[number, [list(KINDS).index(kind) for kind in target.kinds]] = 1
    members, kinds, own = members.to(scores), kinds.to(scores), scores[list(owners)]
    is_relevant = torch.tensor([target.is_relevant for target in targets], device=scores.device)
    weights = torch.tensor([target.weight for target in targets], device=scores.device)
    log_harmless = (functional.logsigmoid(-own[..., 0]) * members).sum(dim=1).clamp(max=-1e-6)
    verdicts = -torch.where(is_relevant, torch.log(-torch.expm1(log_harmless)), log_harmless)
    # The kind is taught to the changes that the model blames.
    blame = functional.normalize(own[..., 0].detach().sigmoid() * members, p=1, dim=1)
    log_kinds = (own[..., 1:].log_softmax(dim=2) * blame[..., None]).sum(dim=1)
    wrong_kinds = -(log_kinds * functional.normalize(kinds, p=1, dim=1)).sum(dim=1)
    return (weights * (verdicts + _KIND_WEIGHT * wrong_kinds)).sum() / _TARGETS_PER_BATCH


def _whole_words(tokenizer: Any) -> set[str]:
    words = (token.removeprefix(_WORD_START) for token in tokenizer.get_vocab() if token.startswith(_WORD_START))
    return {word for word in words if word.isalpha() and word.islower()}


def _pruned(tokenizer: Any, texts: Iterable[str]) -> tuple[Any, list[int]]:
    """A tokenizer without the tokens that no treaty needs, and the former numbers of those it keeps."""
    from tokenizers import Tokenizer

    settings = json.loads(tokenizer.to_str())
    pieces = settings["model"]["vocab"]
    used = {number for each in tokenizer.encode_batch(sorted(set(texts))) for number in each.ids}
    kept = [
        number
        for number, (piece, _) in enumerate(pieces)
        if number in used or number < _COMMON_TOKENS or (number < _COMMON_WORDS and piece.islower())
    ]
    settings["model"]["vocab"] = [pieces[number] for number in kept]
    settings["added_tokens"] = []  # so that "[SEP]" in a treaty stays text
    settings["truncation"] = settings["padding"] = None
    return Tokenizer.from_str(json.dumps(settings)), kept
