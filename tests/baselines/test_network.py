import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from baselines.model import loss
from baselines.model.batches import Examples
from baselines.model.network import Captioner, run_fused, run_stepwise
from baselines.model.pieces import END, train_pieces
from baselines.model.settings import default_settings
from benchmarks.baselines.plain_model import padded_loss

captions = st.lists(st.lists(st.integers(END + 1, 11), min_size=1, max_size=7), min_size=1, max_size=9)


def network_and_batch(written, layers=2):
    torch.manual_seed(0)
    network = Captioner(5, 12, default_settings(1, hidden_size=8, layers=layers, dropout=0))
    features = torch.randn(len(written), 5)
    (batch,) = Examples(features, written, range(len(written))).batches(100, [0])
    return network, features, batch


def with_gradients(value, module):
    return [value, *torch.autograd.grad(value, list(module.parameters()))]


@settings(max_examples=25)
@given(captions)
def test_the_packed_loss_and_its_gradients_equal_the_padded_ones(written):
    network, features, batch = network_and_batch(written)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(loss, "CPU_ROWS", 4)
        ours = with_gradients(network.loss(batch, torch.float32) / len(batch.targets), network)
    torch.testing.assert_close(ours, with_gradients(padded_loss(network, features, written), network))


def test_bf16_gradients_point_the_same_way():
    network, _, batch = network_and_batch([[2, 3, 4], [5, 6], [7, 8, 9, 10, 11]])
    exact, rounded = (
        with_gradients(network.loss(batch, t), network) for t in (torch.float32, torch.bfloat16)
    )
    for first, second in zip(exact, rounded, strict=True):
        assert torch.cosine_similarity(first.flatten(), second.flatten(), 0) > 0.99


def test_the_gru_call_for_gpus_equals_the_one_for_cpus():
    network, _, batch = network_and_batch([[2, 3, 4], [5], [7, 8, 9, 10]], layers=1)
    layer, inputs, state = network.layers[0], torch.randn(len(batch.inputs), 8), torch.randn(3, 8)
    fused, stepwise = (run(layer, inputs, state, batch.step_sizes) for run in (run_fused, run_stepwise))
    torch.testing.assert_close(fused, stepwise)
    torch.testing.assert_close(with_gradients(fused.sum(), layer), with_gradients(stepwise.sum(), layer))


@pytest.fixture(scope="module")
def pieces():
    return train_pieces(["台所で男性が水を飲んでいる", "台所", "男性"])


@given(st.text(st.sampled_from("台所で髙𠮷①２ｶﾞ Aa\u3000。"), max_size=12))
def test_pieces_from_a_tiny_corpus_give_back_any_text(pieces, text):
    assert len(pieces) < 8000
    assert pieces.decode(pieces.encode(text)) == text
