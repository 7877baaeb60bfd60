"""Pretrained weights from the Hugging Face hub or from a folder. Never random ones in their place."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError
from torch import nn

from baselines.files import a_few, file_digest, read_json, short_digest
from pipeline.refusal import Refusal

CONFIG, PREPROCESSING, WEIGHTS = "config.json", "preprocessor_config.json", "*.safetensors"


@dataclass(frozen=True)
class Pretrained:
    name: str
    folder: Path

    @property
    def model_type(self) -> str:
        return read_json(self.folder / CONFIG).get("model_type", "")

    @property
    def preprocessing(self) -> dict[str, Any]:
        return read_json(self.folder / PREPROCESSING)

    @property
    def digest(self) -> str:
        files = [self.folder / CONFIG, self.folder / PREPROCESSING, *sorted(self.folder.glob(WEIGHTS))]
        return short_digest([file_digest(file) for file in files])

    def load(self, class_name: str) -> nn.Module:
        import transformers

        # It would list the parts that we leave out on purpose, such as the text tower.
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            network, report = getattr(transformers, class_name).from_pretrained(
                self.folder, output_loading_info=True, use_safetensors=True
            )
        except (OSError, RuntimeError, SafetensorError) as error:
            raise Refusal(f"Cannot load {self.name} from {self.folder}: {error}") from error
        if missing := sorted(report["missing_keys"]):
            raise Refusal(f"{self.name} lacks weights: {a_few(missing)}.")
        return network.eval()


def find_pretrained(name: str) -> Pretrained:
    if Path(name).is_dir():
        model = Pretrained(str(Path(name).resolve()), Path(name))
    else:
        model = Pretrained(name, _download(name))
    if missing := [file for file in (CONFIG, PREPROCESSING, WEIGHTS) if not any(model.folder.glob(file))]:
        raise Refusal(f"The model {name} has no {' and no '.join(missing)}.")
    return model


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=[CONFIG, PREPROCESSING, WEIGHTS]))
    except Exception as error:  # from the network, the hub or the disk, in classes of several libraries
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise Refusal(
            f"{name} is not a folder, and downloading it from Hugging Face failed: {cause}\n"
            "Download it where that works, and name the folder with --image-model or --motion-model."
        ) from error
