"""Hugging Face `datasets` and mlcroissant, on local files only."""

import importlib
import socket

import pytest

from annotation.models import Campaign
from tests.exporters.releases import SPLITS, add_clip, add_clips, export, read_split

pytestmark = pytest.mark.django_db

ODD_IDS = {"numbers": ["007", "08", "1e3"], "dates": ["2024-05-01", "2024-05-02", "2024-05-03"]}


@pytest.fixture(autouse=True)
def _offline(monkeypatch, tmp_path):
    def refuse(*address, **options):
        pytest.fail(f"A loader looked up {address}")

    monkeypatch.setenv("CROISSANT_CACHE", str(tmp_path / "croissant"))
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    # Not the variable, which they would read once and keep for every later test.
    for module in "datasets.config", "huggingface_hub.constants":
        monkeypatch.setattr(importlib.import_module(module), "HF_HUB_OFFLINE", True)


@pytest.fixture(params=["ordinary", "one caption", "numbers", "dates"])
def release(request, tmp_path):
    if request.param == "ordinary":
        add_clips(range(10))
        add_clip("train", video=b"train")
        add_clip("test/metadata", video=b"test")
    elif request.param == "one caption":
        add_clip("only", [("部屋", "人", "寝ている")])
    else:
        for name in ODD_IDS[request.param]:
            add_clip(name, label=name, source=name)
    Campaign.objects.update(name="台所: #1\n---\nconfigs: []")
    return export(tmp_path / "release.v1", "--with-videos", "--licence", "CC-BY-4.0")


def test_load_dataset_gives_the_lines(release, tmp_path):
    from datasets import load_dataset

    loaded = load_dataset(str(release), cache_dir=str(tmp_path / "cache"))
    expected = {split.replace("dev", "validation"): read_split(release, split) for split in SPLITS}
    assert {name: rows.to_list() for name, rows in loaded.items()} == {
        name: lines for name, lines in expected.items() if lines
    }


def as_line(value):
    """A Croissant record has bytes for text, and the path of each field for its key."""
    if isinstance(value, dict):
        return {key.rpartition("/")[2]: as_line(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_line(item) for item in value]
    return value and value.decode()


def test_mlcroissant_validates_the_metadata_and_gives_the_lines(release):
    import mlcroissant

    dataset = mlcroissant.Dataset(release / "croissant.json")
    assert dataset.metadata.license == ["CC-BY-4.0"]
    found = {each.id: as_line(list(dataset.records(each.id))) for each in dataset.metadata.record_sets}
    assert found == {split: lines for split in SPLITS if (lines := read_split(release, split))}
