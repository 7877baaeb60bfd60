"""The folder that a run writes, and the record that lets it resume without mixing two experiments."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from baselines.files import read_json, write_json
from pipeline.refusal import Refusal


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def models(self) -> Path:
        return self.path / "models"

    @property
    def pieces_file(self) -> Path:
        return self.models / "pieces.model"

    @property
    def record_file(self) -> Path:
        return self.models / "run.json"

    def model_file(self, task: str, modality: str) -> Path:
        return self.models / f"{task}-{modality}.safetensors"

    def predictions_file(self, task: str, system: str, modality: str | None) -> Path:
        return self.path / "predictions" / ("_".join(filter(None, (task, system, modality))) + ".json")

    def shard_file(self, number: int, count: int) -> Path:
        return self.path / "features" / f"shard-{number}-of-{count}.npz"

    @property
    def has_models(self) -> bool:
        return any(self.models.glob("[!.]*.safetensors"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / ".lock").acquire(blocking=False)
        except Timeout as error:
            raise Refusal(
                f"Another run is using {self.path}. Wait for it, or choose another --out."
            ) from error
        except OSError as error:
            raise Refusal(f"Cannot write in {self.path}: {error.strerror}. Choose another --out.") from error
        with lock:
            yield

    def check(self, identity: dict[str, Any]) -> None:
        """Refuse to go on with models that were trained on something else."""
        if not self.has_models:
            return
        recorded = read_json(self.record_file)["identity"]
        if changed := [key for key in identity if recorded.get(key) != identity[key]]:
            then = "; ".join(f"{key}: then {recorded.get(key)}, now {identity[key]}" for key in changed)
            raise Refusal(
                f"{self.path} holds models from a different experiment ({then}). "
                f"Choose another --out, or delete {self.models} to train again on the cached features."
            )

    def begin(self, identity: dict[str, Any], backbones: dict[str, dict[str, str]]) -> None:
        self.check(identity)
        write_json(self.record_file, {"identity": identity, "backbones": backbones})

    def backbones(self) -> dict[str, dict[str, str]]:
        if not self.record_file.is_file():
            raise Refusal(f"{self.path} is not a run's folder: it has no models/run.json.")
        return read_json(self.record_file)["backbones"]
