"""The card's YAML header, which `datasets.load_dataset` reads."""

import yaml

from exporters.formats.jsonl import CAPTION_FIELDS, CLIP_FIELDS
from exporters.loading import LoadableFiles
from exporters.release import Release

HUGGING_FACE_SPLITS = {"train": "train", "dev": "validation", "test": "test"}


def header(release: Release, files: LoadableFiles) -> str:
    # Left to guess, it would take videos/train.mp4 for the data, and a column of nulls for a type.
    data_files = [{"split": HUGGING_FACE_SPLITS[split], "path": path} for split, path in files.paths.items()]
    features = [
        *({"name": name, "dtype": "string"} for name in CLIP_FIELDS),
        {"name": "captions", "list": [{"name": name, "dtype": "string"} for name in CAPTION_FIELDS]},
    ]
    metadata = {
        "pretty_name": " ".join(release.title.split()),
        "language": ["ja"],
        "task_categories": ["video-text-to-text"],
        "configs": [{"config_name": "default", "data_files": data_files}],
        "dataset_info": {"features": features},
    }
    if release.settings.caption_licence:
        metadata["license"] = " ".join(release.settings.caption_licence.lower().split())
    return f"---\n{yaml.safe_dump(metadata, allow_unicode=True, sort_keys=False, width=10_000)}---"
