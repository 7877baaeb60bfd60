"""Croissant 1.0 metadata, with a record set for each split."""

from pathlib import Path
from typing import Any

from exporters.formats.jsonl import CAPTION_FIELDS, CLIP_FIELDS
from exporters.loading import LoadableFiles
from exporters.manifest import describe_file, write_json
from exporters.release import Release

PATH = "croissant.json"

# The specification's context. Validators expect all of it, whichever terms a file uses.
_TERMS = (
    "citeAs column equivalentProperty extract field fileObject fileProperty fileSet format includes "
    "isLiveDataset jsonPath key md5 parentField path recordSet references regex repeated replace "
    "samplingRate separator source subField transform"
)
_CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    **{term: f"cr:{term}" for term in _TERMS.split()},
}


def write_croissant(release: Release, files: LoadableFiles, folder: Path) -> None:
    metadata = {
        "@context": _CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": release.title,
        "description": "Japanese captions for short video clips. Each says where, who and what.",
        "inLanguage": "ja",
        "distribution": [_file(folder, path, files.media_type) for path in files.paths.values()],
        "recordSet": [_record_set(split, path) for split, path in files.paths.items()],
    }
    if release.settings.caption_licence:
        metadata["license"] = release.settings.caption_licence
    write_json(folder / PATH, metadata)


def _file(folder: Path, path: str, media_type: str) -> dict[str, Any]:
    description = describe_file(folder / path)
    return {
        "@type": "cr:FileObject",
        "@id": path,
        "name": path,
        "contentUrl": path,
        "encodingFormat": media_type,
        "contentSize": f"{description['bytes']} B",
        "sha256": description["sha256"],
    }


def _record_set(split: str, path: str) -> dict[str, Any]:
    def text(name: str, description: str, column: str, **source: Any) -> dict[str, Any]:
        return {
            "@type": "cr:Field",
            "@id": f"{split}/{name}",
            "name": name,
            "description": description,
            "dataType": "sc:Text",
            "source": {"fileObject": {"@id": path}, "extract": {"column": column}, **source},
        }

    captions = {
        "@type": "cr:Field",
        "@id": f"{split}/captions",
        "name": "captions",
        "repeated": True,
        "subField": [
            text(f"captions/{name}", description, "captions", transform={"jsonPath": name})
            for name, description in CAPTION_FIELDS.items()
        ],
    }
    return {
        "@type": "cr:RecordSet",
        "@id": split,
        "name": split,
        "description": f"The clips of the {split} split.",
        "key": {"@id": f"{split}/clip"},
        "field": [*(text(name, description, name) for name, description in CLIP_FIELDS.items()), captions],
    }
