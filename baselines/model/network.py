"""The captioner of Jin et al. (2016): an encoder fuses a clip's features into a GRU's first state."""

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import PackedSequence

from baselines.model.batches import Batch
from baselines.model.loss import summed_cross_entropy
from baselines.model.settings import Settings


class Standardise(nn.Module):
    """Puts the modalities on one scale, by the training clips' mean and spread."""

    mean: Tensor
    spread: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("spread", torch.ones(size))

    def fit(self, features: Tensor, widths: list[int]) -> None:
        self.mean = features.mean(0)
        self.spread = feature_spread(features, widths)

    def forward(self, features: Tensor) -> Tensor:
        return (features - self.mean) / self.spread


def feature_spread(features: Tensor, widths: list[int]) -> Tensor:
    """Each value's deviation, with a floor for each modality: one that hardly varies must not be blown up."""
    spread = torch.cat([part + part.mean() / 4 for part in features.std(0, correction=0).split(widths)])
    return torch.where(spread > 1e-12, spread, 1)


class Captioner(nn.Module):
    """Weights stay in fp32. `dtype` is the precision of the large matrix products."""

    def __init__(self, feature_size: int, vocabulary_size: int, settings: Settings) -> None:
        super().__init__()
        hidden = settings.hidden_size
        self.standardise = Standardise(feature_size)
        self.dropout = nn.Dropout(settings.dropout)
        self.fusion = nn.Linear(feature_size, hidden)
        self.to_state = nn.Linear(hidden, hidden * settings.layers)
        self.embedding = nn.Embedding(vocabulary_size, hidden)
        # One module a layer, because cuDNN's dropout between layers cannot be reseeded to resume a run.
        self.layers = nn.ModuleList(nn.GRU(hidden, hidden) for _ in range(settings.layers))
        self.output = nn.Linear(hidden, vocabulary_size)
        with torch.no_grad():
            # The clip is seen only in the first state, so the GRU starts out inclined to keep its state.
            self.embedding.weight *= 0.3
            for *_, bias in map(_weights, self.layers):
                bias[hidden : 2 * hidden] += 2

    def encode(self, features: Tensor, dtype: torch.dtype) -> Tensor:
        """The first state: layers × clips × hidden."""
        fused = _linear(self.fusion, self.dropout(self.standardise(features)), dtype).relu()
        state = _linear(self.to_state, self.dropout(fused), dtype).tanh()
        return state.unflatten(1, (len(self.layers), -1)).transpose(0, 1)

    def loss(self, batch: Batch, dtype: torch.dtype) -> Tensor:
        """The cross-entropy, summed over the batch's pieces."""
        run = run_stepwise if batch.inputs.is_cpu else run_fused
        hidden = self.embedding(batch.inputs).to(dtype)
        for layer, state in zip(self.layers, self.encode(batch.features, dtype), strict=True):
            hidden = run(layer, self.dropout(hidden), state, batch.step_sizes)
        return summed_cross_entropy(self.dropout(hidden), self.output, batch.targets)


class Decoder:
    """A captioner that writes one piece at a time, with its weights converted once."""

    def __init__(self, network: Captioner, dtype: torch.dtype) -> None:
        self._network, self._dtype = network.eval(), dtype
        self._layers = [[weight.detach().to(dtype) for weight in _weights(layer)] for layer in network.layers]
        self._output = [weight.detach().to(dtype) for weight in network.output.parameters()]

    def start(self, features: Tensor) -> Tensor:
        return self._network.encode(features, self._dtype)

    def step(self, pieces: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probabilities of the next piece, and the next state."""
        hidden = self._network.embedding(pieces).to(self._dtype)
        states = []
        for (from_input, from_state, input_bias, state_bias), last in zip(self._layers, state, strict=True):
            hidden = _gru_step(
                functional.linear(hidden, from_input, input_bias), last, from_state, state_bias
            )
            states.append(hidden)
        return functional.linear(hidden, *self._output).log_softmax(1), torch.stack(states)


def run_fused(layer: nn.Module, inputs: Tensor, state: Tensor, step_sizes: list[int]) -> Tensor:
    """A whole batch in one call, which on a GPU is cuDNN's."""
    packed = PackedSequence(inputs.float(), torch.tensor(step_sizes))
    return layer(packed, state[None].float().contiguous())[0].data.to(inputs.dtype)


def run_stepwise(layer: nn.Module, inputs: Tensor, state: Tensor, step_sizes: list[int]) -> Tensor:
    """The same for the CPU, where torch's own GRU builds a gradient the size of all inputs at every step."""
    from_input, from_state, input_bias, state_bias = (weight.to(inputs.dtype) for weight in _weights(layer))
    states = []
    for gates in functional.linear(inputs, from_input, input_bias).split(step_sizes):
        state = _gru_step(gates, state[: len(gates)], from_state, state_bias)
        states.append(state)
    return torch.cat(states)


def _gru_step(input_gates: Tensor, state: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    input_reset, input_keep, input_new = input_gates.chunk(3, 1)
    reset, keep, new = functional.linear(state, weight, bias).chunk(3, 1)
    candidate = torch.addcmul(input_new, (input_reset + reset).sigmoid(), new).tanh()
    return candidate.lerp(state, (input_keep + keep).sigmoid())


def _weights(layer: nn.Module) -> list[Tensor]:
    return [getattr(layer, f"{name}_l0") for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")]


def _linear(layer: nn.Linear, inputs: Tensor, dtype: torch.dtype) -> Tensor:
    return functional.linear(inputs.to(dtype), layer.weight.to(dtype), layer.bias.to(dtype))
