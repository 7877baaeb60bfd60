"""Beam search over many clips at once, with the length normalisation of Wu et al. (2016)."""

from dataclasses import dataclass

import torch
from torch import Tensor

from baselines.model.network import Decoder
from baselines.model.pieces import END, UNKNOWN

CPU_BEAMS, GPU_BEAMS = 1280, 16_384  # searched at once
GPU_STEPS_BETWEEN_CHECKS = 8  # asking which clips are done makes the host wait for the device


@dataclass(frozen=True)
class Search:
    width: int
    length_penalty: float
    longest: int  # in pieces, counting END

    def divisor(self, length: int) -> float:
        return ((5 + length) / 6) ** self.length_penalty


@torch.inference_mode()
def beam_search(decoder: Decoder, features: Tensor, search: Search) -> list[list[int]]:
    """For each clip, the caption of at least one piece with the best normalised log-probability."""
    clips = max(1, (CPU_BEAMS if features.is_cpu else GPU_BEAMS) // search.width)
    found = torch.cat([_search(decoder, batch, search) for batch in features.split(clips)])
    return [pieces[: pieces.index(END)] for pieces in found.tolist()]


def _search(decoder: Decoder, features: Tensor, search: Search) -> Tensor:
    """A caption that has ended keeps its place in the beam for as long as no other is more probable."""
    device = features.device
    best = torch.full((len(features), search.longest), END, device=device)
    best_score = torch.full((len(features),), -torch.inf, device=device)

    # For the clips still being searched. The beam starts as one empty caption, and fans out.
    clips = torch.arange(len(features), device=device)
    state = decoder.start(features)[:, :, None]  # layers × clips × beam × hidden
    written = best[:, None].clone()  # clips × beam × longest
    total = torch.zeros(len(features), 1, device=device)
    ended = torch.zeros_like(total, dtype=torch.bool)
    piece = written[:, :, 0]

    for length in range(1, search.longest + 1):
        log_probabilities, next_state = decoder.step(piece.flatten(), state.flatten(1, 2))
        gains, candidates = _continuations(log_probabilities, ended.flatten(), length, search)
        totals = (total.reshape(-1, 1) + gains).reshape(len(clips), -1)
        total, chosen = totals.topk(min(search.width, totals.shape[1]))

        row = torch.arange(len(clips), device=device)
        parent = (row[:, None], chosen // gains.shape[1])
        piece = candidates.reshape(len(clips), -1).gather(1, chosen)
        state = next_state.reshape(state.shape)[:, parent[0], parent[1]]
        written, had_ended = written[parent], ended[parent]
        written[:, :, length - 1] = piece
        ended = had_ended | (piece == END)

        score, beam = (total / search.divisor(length)).masked_fill(had_ended | ~ended, -torch.inf).max(1)
        better = score > best_score[clips]
        best[clips] = torch.where(better[:, None], written[row, beam], best[clips])
        best_score[clips] = torch.maximum(score, best_score[clips])

        if features.is_cpu or length % GPU_STEPS_BETWEEN_CHECKS == 0:
            # A log-probability only falls, so this is the best score that an open caption could still get.
            hope = total.masked_fill(ended, -torch.inf).amax(1) / search.divisor(search.longest)
            going = (hope > best_score[clips]).nonzero()[:, 0]
            if not len(going):
                break
            clips, written, total, ended, piece = (x[going] for x in (clips, written, total, ended, piece))
            state = state[:, going]
    return best


def _continuations(
    log_probabilities: Tensor, ended: Tensor, length: int, search: Search
) -> tuple[Tensor, Tensor]:
    """Each caption's best next pieces and their log-probabilities. The beam's best are among these."""
    log_probabilities[:, UNKNOWN] = -torch.inf
    if length == 1:
        log_probabilities[:, END] = -torch.inf
    if length == search.longest:
        log_probabilities[:, END + 1 :] = -torch.inf
    gains, pieces = log_probabilities.topk(min(search.width, log_probabilities.shape[1]))
    gains = gains.float()
    gains[:, 0].masked_fill_(ended, 0)
    gains[:, 1:].masked_fill_(ended[:, None], -torch.inf)
    return gains, pieces.masked_fill(ended[:, None], END)
