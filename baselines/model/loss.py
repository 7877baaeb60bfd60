"""The output layer and its cross-entropy in one, so that a batch's logits never exist all at once."""

from typing import Any

import torch
from torch import Tensor, nn

CPU_ROWS = 1024  # whose logits stay in the processor's cache
GPU_ROWS = 16_384


def summed_cross_entropy(hidden: Tensor, output: nn.Linear, targets: Tensor) -> Tensor:
    """As `cross_entropy(output(hidden), targets, reduction="sum")`, in the precision of `hidden`."""
    return _CrossEntropy.apply(hidden, output.weight, output.bias, targets, torch.is_grad_enabled())


class _CrossEntropy(torch.autograd.Function):
    """The gradient of the logits is softmax minus one-hot, so it is used while each chunk is at hand."""

    @staticmethod
    def forward(
        ctx: Any, hidden: Tensor, weight: Tensor, bias: Tensor, targets: Tensor, learn: bool
    ) -> Tensor:
        rows = CPU_ROWS if hidden.is_cpu else GPU_ROWS
        ctx.gradients = d_hidden, d_weight, d_bias = [torch.zeros_like(x) for x in (hidden, weight, bias)]
        loss = weight.new_zeros(())
        weight, bias = weight.to(hidden.dtype), bias.to(hidden.dtype)
        room = hidden.new_empty(min(rows, len(hidden)), len(weight))
        for chunk, target, d_chunk in zip(
            hidden.split(rows), targets.split(rows), d_hidden.split(rows), strict=True
        ):
            logits = torch.addmm(bias, chunk, weight.T, out=room[: len(chunk)])
            probabilities = torch.softmax(logits, 1, out=logits)
            right = torch.arange(len(chunk), device=chunk.device), target
            loss -= probabilities[right].float().clamp_min(1e-30).log().sum()
            if learn:
                d_logits = probabilities.index_put_(right, probabilities[right] - 1)
                torch.mm(d_logits, weight, out=d_chunk)
                d_weight += d_logits.T @ chunk
                d_bias += d_logits.sum(0)
        return loss

    @staticmethod
    def backward(ctx: Any, *d_loss: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient.mul_(d_loss[0]) for gradient in ctx.gradients), None, None
