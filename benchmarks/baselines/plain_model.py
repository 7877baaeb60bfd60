"""Training and beam search as a tutorial would write them, on our network's own layers, in fp32."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from baselines.model.beam import Search
from baselines.model.network import Captioner
from baselines.model.pieces import END, UNKNOWN

PADDING = -100  # what cross_entropy ignores


def padded_loss(network: Captioner, features: Tensor, captions: list[list[int]]) -> Tensor:
    """The mean for a piece."""
    inputs = pad_sequence([torch.tensor([END, *caption]) for caption in captions])
    targets = pad_sequence([torch.tensor([*caption, END]) for caption in captions], padding_value=PADDING)
    logits, _ = _logits(network, inputs, network.encode(features, torch.float32))
    return cross_entropy(logits.flatten(0, 1), targets.flatten())


@torch.no_grad()
def search_one_clip(network: Captioner, features: Tensor, search: Search) -> list[int]:
    state = network.eval().encode(features[None], torch.float32)
    beam: list[tuple[float, list[int]]] = [(0.0, [END])]
    ended: list[tuple[float, list[int]]] = []
    best: tuple[float, list[int]] = (-torch.inf, [])
    for length in range(1, search.longest + 1):
        logits, state = _logits(network, torch.tensor([[pieces[-1] for _, pieces in beam]]), state)
        totals = logits[0].log_softmax(1) + torch.tensor([[total] for total, _ in beam])
        totals[:, [UNKNOWN, END] if length == 1 else [UNKNOWN]] = -torch.inf
        if length == search.longest:
            totals[:, END + 1 :] = -torch.inf
        values, indices = totals.flatten().topk(min(search.width, totals.numel()))
        candidates = [(total, pieces, -1) for total, pieces in ended]
        for total, index in zip(values.tolist(), indices.tolist(), strict=True):
            parent, piece = divmod(index, totals.shape[1])
            candidates.append((total, [*beam[parent][1], piece], parent))
        candidates = sorted(candidates, reverse=True)[: search.width]
        ended = [(total, pieces) for total, pieces, _ in candidates if pieces[-1] == END]
        beam = [(total, pieces) for total, pieces, _ in candidates if pieces[-1] != END]
        state = state[:, [parent for _, pieces, parent in candidates if pieces[-1] != END]]
        best = max([best, *((total / search.divisor(len(pieces) - 1), pieces) for total, pieces in ended)])
        if not beam or beam[0][0] / search.divisor(search.longest) <= best[0]:
            break
    return best[1][1:-1]


def _logits(network: Captioner, pieces: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
    hidden, states = network.embedding(pieces), []
    for layer, first in zip(network.layers, state, strict=True):
        hidden, last = layer(network.dropout(hidden), first[None].contiguous())
        states.append(last)
    return network.output(network.dropout(hidden)), torch.cat(states)
