"""The edit model as a network that can be trained: a pretrained entailment model with an output for each change.

It computes what Hugging Face's DeBERTa does, but only over the distances that a short text has, which is twice as fast.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from jurigraph.options import KINDS
from jurigraph.treaties.judge.edit_model import LONGEST_INPUT

BASE = "cross-encoder/nli-deberta-v3-xsmall"
FROZEN_LAYERS = 4
"""The lowest layers know words, which the labels have little to teach about. Leaving them saves a fifth of the time."""
PADDING = 0
"""The token that fills up the shorter texts of a batch."""
_UNATTENDED = -1e4
_MARK_GAIN = 10  # the mark starts from nothing, and must grow faster than the pretrained weights may


class EditNetwork(nn.Module):
    def __init__(self, pretrained: Any, vocabulary: list[int]) -> None:
        """`vocabulary` lists the rows of the pretrained embeddings that are kept."""
        from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

        super().__init__()
        settings, encoder = pretrained.config, pretrained.encoder
        width, self.heads = settings.hidden_size, settings.num_attention_heads
        with torch.no_grad():
            self.words = _fixed(pretrained.embeddings.word_embeddings.weight[vocabulary])
            self.distances = _fixed(encoder.get_rel_embedding())
        self.normalise = pretrained.embeddings.LayerNorm.requires_grad_(False)
        self.layers = encoder.layer
        self.layers[:FROZEN_LAYERS].requires_grad_(False)
        apart = torch.arange(-LONGEST_INPUT, LONGEST_INPUT + 1)
        buckets = make_log_bucket_position(apart, settings.position_buckets, settings.max_position_embeddings)
        self.buckets: Tensor
        self.register_buffer(
            "buckets", (buckets.long() + settings.position_buckets).clamp(0, 2 * settings.position_buckets - 1)
        )
        self.is_changed = nn.Parameter(torch.zeros(width))
        self.head = nn.Sequential(nn.Linear(3 * width, width), nn.GELU(), nn.Linear(width, 1 + len(KINDS)))

    def forward(self, ids: Tensor, changes: Tensor) -> Any:
        """For each change, the log-odds that it changes the law, and a score for each kind.

        `changes` is texts by changes by the two sides by tokens, and 1 where a token is part of a change.
        """
        states = self.encode(ids, changes.sum(dim=(1, 2)))
        means = changes / changes.sum(dim=3, keepdim=True).clamp(min=1)
        sides = [means[:, :, side] @ states for side in range(2)]
        whole = states[:, :1].expand_as(sides[0])
        return self.head(torch.cat([*sides, whole], dim=2))

    def encode(self, ids: Tensor, changed: Tensor) -> Tensor:
        length = ids.shape[1]
        apart = torch.arange(2 * length) + (LONGEST_INPUT + 1 - length)  # from 1 - length up to length
        rising, falling = self.buckets[apart], self.buckets[2 * LONGEST_INPUT - apart]
        padding = (ids == PADDING)[:, None, None, :] * _UNATTENDED
        states: Tensor = self.normalise(self.words(ids))
        for depth, layer in enumerate(self.layers):
            if depth == FROZEN_LAYERS:
                states = states + changed[:, :, None] * self.is_changed * _MARK_GAIN
            attended = self._attend(layer.attention.self, states, rising, falling, padding)
            states = layer.attention.output.LayerNorm(states + layer.attention.output.dense(attended))
            inner = functional.gelu(layer.intermediate.dense(states))
            states = layer.output.LayerNorm(states + layer.output.dense(inner))
        return states

    def _attend(self, weights: Any, states: Tensor, rising: Tensor, falling: Tensor, padding: Tensor) -> Tensor:
        """Attention from content to content, from content to distance, and from distance to content."""

        def by_head(rows: Tensor) -> Tensor:
            return torch.unflatten(rows, -1, (self.heads, -1)).transpose(-2, -3)

        scale = (3 * weights.attention_head_size) ** -0.5
        queries, keys = by_head(weights.query_proj(states)) * scale, by_head(weights.key_proj(states))
        # All distances are projected, so that the export can work out these tables once.
        distance_keys = functional.embedding(falling, weights.key_proj(self.distances.weight))
        distance_queries = functional.embedding(rising, weights.query_proj(self.distances.weight) * scale)
        to_distance = _by_token(queries @ by_head(distance_keys).transpose(-1, -2))
        from_distance = _by_token(keys @ by_head(distance_queries).transpose(-1, -2))
        scores = queries @ keys.transpose(-1, -2) + to_distance + from_distance.transpose(-1, -2)
        chances: Tensor = (scores + padding.to(scores.dtype)).softmax(dim=-1)
        return (chances @ by_head(weights.value_proj(states))).transpose(1, 2).flatten(2)


def _fixed(rows: Tensor) -> nn.Embedding:
    return nn.Embedding(len(rows), rows.shape[1], _weight=rows, _freeze=True)


def _by_token(scores: Tensor) -> Tensor:
    """From scores of tokens by distances to tokens by tokens: row i is shifted left by length - 1 - i."""
    texts, heads, length, _ = scores.shape
    flat = scores.flatten(2)[:, :, length - 1 : length - 1 + length * (2 * length - 1)]
    return flat.reshape(texts, heads, length, 2 * length - 1)[..., :length]
