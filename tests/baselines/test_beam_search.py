import itertools

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from baselines.model import beam
from baselines.model.beam import Search, beam_search
from baselines.model.network import Captioner, Decoder
from baselines.model.pieces import END
from baselines.model.settings import default_settings
from benchmarks.baselines.plain_model import padded_loss, search_one_clip

seeds = st.integers(0, 1000)
penalties = st.sampled_from([0, 0.7, 1.5, 4])


def opinionated_network(seed, vocabulary_size):
    """Large random weights, so that captions differ from clip to clip and in length."""
    torch.manual_seed(seed)
    network = Captioner(4, vocabulary_size, default_settings(1, hidden_size=8, layers=2)).eval()
    for weight in network.parameters():
        weight.detach().normal_(0, 0.8)
    return network.requires_grad_(False)


@settings(max_examples=20)
@given(seeds, penalties)
def test_a_beam_wide_enough_finds_what_exhaustive_search_finds(seed, penalty):
    network, features = opinionated_network(seed, 5), torch.randn(3, 4)
    captions = [
        list(pieces) for size in (1, 2, 3) for pieces in itertools.product(range(END + 1, 5), repeat=size)
    ]

    def score(clip, caption):
        length = len(caption) + 1
        return -padded_loss(network, clip[None], [caption]) * length / ((5 + length) / 6) ** penalty

    best = [max(captions, key=lambda caption, clip=clip: score(clip, caption)) for clip in features]
    assert beam_search(Decoder(network, torch.float32), features, Search(len(captions), penalty, 4)) == best


@settings(max_examples=20)
@given(seeds, st.integers(1, 6), penalties)
def test_batched_results_equal_one_by_one_results(seed, width, penalty):
    network, features = opinionated_network(seed, 9), torch.randn(8, 4)
    decoder, search = Decoder(network, torch.float32), Search(width, penalty, 9)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(beam, "CPU_BEAMS", 18)
        batched = beam_search(decoder, features, search)
    assert batched == [beam_search(decoder, clip[None], search)[0] for clip in features]
    assert batched == [search_one_clip(network, clip, search) for clip in features]


def test_the_length_penalty_lengthens_captions():
    network, features = opinionated_network(1, 9), torch.randn(30, 4)
    network.output.bias[END] += 4
    decoder = Decoder(network, torch.float32)
    plain, normalised = (sum(map(len, beam_search(decoder, features, Search(5, a, 9)))) for a in (0, 3))
    assert normalised > plain
