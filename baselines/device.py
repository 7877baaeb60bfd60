"""Where the networks run, and in which precision."""

import warnings
from dataclasses import dataclass

import torch

from pipeline.refusal import Refusal


@dataclass(frozen=True)
class Device:
    where: torch.device
    dtype: torch.dtype

    @property
    def is_cpu(self) -> bool:
        return self.where.type == "cpu"

    @property
    def precision(self) -> str:
        return "bf16" if self.dtype == torch.bfloat16 else "fp32"

    def __str__(self) -> str:
        return f"{'CPU' if self.is_cpu else torch.cuda.get_device_name(self.where)}, {self.precision}"


def choose_device(name: str = "auto", precision: str = "auto") -> Device:
    """CUDA if there is one, and bf16 only where it is native: emulating it is slower than fp32."""
    if name == "cuda" and not torch.cuda.is_available():
        raise Refusal(f"torch {torch.__version__} finds no CUDA device. Leave out --device to use the CPU.")
    if name != "cpu" and torch.cuda.is_available():
        _require_cuda_kernels()
        where, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        where, native = "cpu", torch.cpu._is_avx512_bf16_supported()
    return Device(torch.device(where), torch.bfloat16 if native and precision == "auto" else torch.float32)


def _require_cuda_kernels() -> None:
    """Run one kernel, because `is_available()` is also true for a GPU that torch was not built for."""
    try:
        with warnings.catch_warnings(action="ignore"):
            torch.ones(1, device="cuda").add_(1).item()
    except RuntimeError as error:
        cause = str(error).strip().partition("\n")[0]
        raise Refusal(
            f"torch {torch.__version__} cannot run on this GPU: {cause}\n"
            f"This build has kernels for {', '.join(torch.cuda.get_arch_list())}. Install one for your GPU "
            "from https://pytorch.org, or add --device cpu."
        ) from error
