"""Reads a checkpoint from before PyTorch 1.6, as the authors' 3D ResNeXt-101 is.

torch opens that format only if the file may run any code. Here it can name nothing but tensors and dicts.
It holds three pickles of header, the object, the keys of its storages, and each storage's length and bytes.
"""

import pickle
from collections import OrderedDict
from pathlib import Path
from typing import IO, Any

import torch
from torch import Tensor

HEADER_PICKLES = 3
LENGTH_BYTES = 8


def _tensor(storage: Tensor, offset: int, size: tuple[int, ...], stride: tuple[int, ...], *_: Any) -> Tensor:
    return storage.as_strided(size, stride, storage.storage_offset() + offset)


ALLOWED = {
    "collections.OrderedDict": OrderedDict,
    "torch._utils._rebuild_tensor": _tensor,
    "torch._utils._rebuild_tensor_v2": _tensor,
    "torch.FloatStorage": torch.float32,
    "torch.LongStorage": torch.int64,
}


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], storages: dict[str, Tensor]) -> None:
        super().__init__(file, encoding="utf-8")
        self.storages = storages

    def find_class(self, module: str, name: str) -> Any:
        if f"{module}.{name}" not in ALLOWED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}")
        return ALLOWED[f"{module}.{name}"]

    def persistent_load(self, saved: Any) -> Tensor:
        _, dtype, key, _, length, view = saved
        storage = self.storages.setdefault(key, torch.empty(length, dtype=dtype))
        return storage[view[1] :] if view else storage


def read_old_checkpoint(path: Path) -> Any:
    storages: dict[str, Tensor] = {}
    with path.open("rb") as file:
        *_, checkpoint, keys = (_Unpickler(file, storages).load() for _ in range(HEADER_PICKLES + 2))
        for storage in map(storages.pop, keys):
            file.read(LENGTH_BYTES)
            if file.readinto(storage.numpy().data) < storage.nbytes:
                raise EOFError("it is cut short")
    if storages:
        raise EOFError("it lacks some weights")
    return checkpoint
